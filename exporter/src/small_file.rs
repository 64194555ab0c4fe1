//! Reads the files that configure the exporter: options, certificates and keys.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::FileTypeExt;
use std::path::Path;

/// The largest such file.
pub const MAX_BYTES: usize = 1 << 20;

/// The whole file, less the byte order mark that Windows editors put in front.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.file_type().is_fifo() {
        let why = "it is a pipe; use a file, which can be read again when it changes";
        return Err(io::Error::other(why));
    }
    let mut bytes = Vec::new();
    let mut file = File::open(path)?.take(MAX_BYTES as u64 + 1);
    if file.read_to_end(&mut bytes)? > MAX_BYTES {
        return Err(io::Error::other("it is larger than the limit of 1 MiB"));
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes());
    Ok(text.unwrap_or(&bytes).to_vec())
}
