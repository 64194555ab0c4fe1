//! Prometheus's remote write protocol, version 1.

use anyhow::{Result, ensure};
use prost::Message;

#[derive(Message)]
struct WriteRequest {
    #[prost(message, repeated, tag = "1")]
    series: Vec<TimeSeries>,
}

#[derive(Message)]
pub struct TimeSeries {
    /// Sorted by name.
    #[prost(message, repeated, tag = "1")]
    pub labels: Vec<Label>,
    #[prost(message, repeated, tag = "2")]
    pub samples: Vec<Sample>,
}

#[derive(Message)]
pub struct Label {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(string, tag = "2")]
    pub value: String,
}

#[derive(Message)]
pub struct Sample {
    #[prost(double, tag = "1")]
    pub value: f64,
    #[prost(int64, tag = "2")]
    pub milliseconds: i64,
}

pub fn send(url: &str, series: Vec<TimeSeries>) -> Result<()> {
    let body = snap::raw::Encoder::new().compress_vec(&WriteRequest { series }.encode_to_vec())?;
    let request = lab::agent().post(format!("{url}/api/v1/write"));
    let request = request.content_type("application/x-protobuf");
    let mut response = request.header("Content-Encoding", "snappy").send(body)?;
    ensure!(
        response.status().is_success(),
        "{}",
        response.body_mut().read_to_string()?
    );
    Ok(())
}
