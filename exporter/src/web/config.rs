//! The Prometheus web configuration file, as written.
//!
//! Unknown keys are refused: an ignored restriction would fail open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};
use serde_saphyr::UserMessageFormatter;

use crate::small_file;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub tls_server_config: Option<TlsConfig>,
    #[serde(deserialize_with = "or_empty")]
    pub http_server_config: HttpConfig,
    #[serde(deserialize_with = "or_empty")]
    pub basic_auth_users: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TlsConfig {
    pub cert: Option<String>,
    pub cert_file: Option<PathBuf>,
    pub key: Option<String>,
    pub key_file: Option<PathBuf>,
    pub client_ca: Option<String>,
    pub client_ca_file: Option<PathBuf>,
    pub client_auth_type: Option<String>,
    pub client_allowed_sans: Option<Vec<String>>,
    pub min_version: Option<Version>,
    pub max_version: Option<Version>,
    #[serde(deserialize_with = "or_empty")]
    pub cipher_suites: Vec<String>,
    #[serde(deserialize_with = "or_empty")]
    pub curve_preferences: Vec<Curve>,
    pub prefer_server_cipher_suites: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Version {
    Tls10,
    Tls11,
    Tls12,
    Tls13,
}

#[derive(Clone, Copy, Deserialize)]
pub enum Curve {
    #[serde(rename = "CurveP256")]
    P256,
    #[serde(rename = "CurveP384")]
    P384,
    #[serde(rename = "CurveP521")]
    P521,
    X25519,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HttpConfig {
    pub http2: bool,
    #[serde(deserialize_with = "or_empty")]
    pub headers: BTreeMap<String, String>,
}

/// A key with nothing below it, as when all its entries are commented out.
fn or_empty<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    value: D,
) -> Result<T, D::Error> {
    Option::deserialize(value).map(Option::unwrap_or_default)
}

impl Config {
    /// Reads the file. Paths in it are relative to its folder.
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = small_file::read(path).map_err(|cause| cause.to_string())?;
        let text = String::from_utf8(bytes).map_err(|_| "save it as UTF-8")?;
        // A snippet of the file could show a key or a hash.
        let config: Option<Self> = serde_saphyr::from_str(&text).map_err(|error| {
            error
                .without_snippet()
                .render_with_formatter(&UserMessageFormatter)
        })?;
        let mut config = config.unwrap_or_default();
        let folder = path.parent().unwrap_or(Path::new(""));
        if let Some(tls) = &mut config.tls_server_config {
            let files = [
                &mut tls.cert_file,
                &mut tls.key_file,
                &mut tls.client_ca_file,
            ];
            for file in files {
                let given = file.take().filter(|file| !file.as_os_str().is_empty());
                *file = given.map(|file| folder.join(file));
            }
        }
        Ok(config)
    }

    /// The files that it names.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let tls = self.tls_server_config.iter();
        tls.flat_map(|tls| [&tls.cert_file, &tls.key_file, &tls.client_ca_file])
            .flatten()
    }
}
