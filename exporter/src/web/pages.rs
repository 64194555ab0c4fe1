//! What each request is answered with.

use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{Method, StatusCode};

use super::Site;

pub type Response = hyper::Response<String>;

const TEXT: &str = "text/plain; charset=utf-8";
const HTML: &str = "text/html; charset=utf-8";

/// The answer to a client that has been admitted.
pub fn route(site: &Site, method: &Method, path: &str) -> Response {
    if method != Method::GET && method != Method::HEAD {
        return refusal(StatusCode::METHOD_NOT_ALLOWED, header::ALLOW, "GET, HEAD");
    }
    match path {
        "/metrics" => page(StatusCode::OK, site.content_type, (site.metrics)()),
        "/-/healthy" => page(StatusCode::OK, TEXT, "Healthy\n".to_owned()),
        "/" => page(StatusCode::OK, HTML, landing(&(site.summary)())),
        _ => page(StatusCode::NOT_FOUND, TEXT, "Try /metrics\n".to_owned()),
    }
}

pub fn unauthorized() -> Response {
    let challenge = r#"Basic realm="mysqlio_exporter""#;
    refusal(
        StatusCode::UNAUTHORIZED,
        header::WWW_AUTHENTICATE,
        challenge,
    )
}

fn refusal(status: StatusCode, name: HeaderName, value: &'static str) -> Response {
    let mut response = page(status, TEXT, format!("{status}\n"));
    let value = HeaderValue::from_static(value);
    response.headers_mut().insert(name, value);
    response
}

fn page(status: StatusCode, content_type: &'static str, body: String) -> Response {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    for (name, value) in [
        (header::CONTENT_TYPE, content_type),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        let value = HeaderValue::from_static(value);
        response.headers_mut().insert(name, value);
    }
    response
}

/// Links are relative, so that they work behind a proxy's path prefix.
fn landing(summary: &[(String, String)]) -> String {
    let row = |(name, value): &(String, String)| {
        let (name, value) = (escape(name), escape(value));
        format!("<tr><th>{name}</th><td>{value}</td></tr>\n")
    };
    let rows: String = summary.iter().map(row).collect();
    let version = env!("CARGO_PKG_VERSION");
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>mysqlio_exporter</title>
<style>
body {{ font: 1rem/1.5 system-ui, sans-serif; margin: 2rem auto; max-width: 60rem; padding: 0 1rem }}
th, td {{ padding: .2rem 1.5rem .2rem 0; text-align: left; vertical-align: top }}
</style>
<h1>mysqlio_exporter {version}</h1>
<p><a href="metrics">Metrics</a> · <a href="-/healthy">Health</a></p>
<table>
{rows}</table>
</html>
"#
    )
}

/// For text between tags.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
