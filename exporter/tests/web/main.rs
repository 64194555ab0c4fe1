//! The web port of the real binary.

mod clients;
mod config;
mod pages;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use lab::{Exporter, free_port};

const BINARY: &str = env!("CARGO_BIN_EXE_mysqlio_exporter");

/// An exporter whose server is down.
fn command() -> Result<Command> {
    let address = format!("127.0.0.1:{}", free_port()?);
    Ok(Exporter::command(BINARY, &address))
}

fn open(exporter: &Exporter) -> Result<TcpStream> {
    let stream = TcpStream::connect(&exporter.address)?;
    stream.set_read_timeout(Some(Duration::from_secs(120)))?;
    Ok(stream)
}

/// All that arrives until the exporter hangs up, which it may do by a reset.
fn rest(stream: &mut TcpStream) -> Result<String> {
    let mut answer = Vec::new();
    match stream.read_to_end(&mut answer) {
        Err(error) if error.kind() != std::io::ErrorKind::ConnectionReset => Err(error.into()),
        _ => Ok(String::from_utf8_lossy(&answer).into_owned()),
    }
}

/// The whole answer to a request such as `GET /`. Each of the `headers` ends its own line.
fn ask(exporter: &Exporter, request: &str, headers: &str) -> Result<String> {
    let mut stream = open(exporter)?;
    let request = format!("{request} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n");
    stream.write_all(request.as_bytes())?;
    rest(&mut stream)
}

fn status(answer: &str) -> &str {
    answer.split(' ').nth(1).unwrap_or_default()
}

/// A connection that has had one answer and stays open.
fn kept(exporter: &Exporter) -> Result<TcpStream> {
    let mut stream = open(exporter)?;
    stream.write_all(b"GET /-/healthy HTTP/1.1\r\n\r\n")?;
    let mut answer = Vec::new();
    while !answer.ends_with(b"Healthy\n") {
        let mut byte = [0];
        stream.read_exact(&mut byte)?;
        answer.extend(byte);
    }
    Ok(stream)
}
