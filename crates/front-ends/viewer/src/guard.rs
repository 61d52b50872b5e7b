//! Keeps other sites out. Any page that the user has open can send requests to the loopback address.

use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const SAFEGUARDS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

pub async fn only_our_page(request: Request, next: Next) -> Response {
    if !is_ours(&request) {
        return (
            StatusCode::FORBIDDEN,
            "hexterra answers only its own page, at the address that it printed",
        )
            .into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in SAFEGUARDS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn is_ours(request: &Request) -> bool {
    let value = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    // A foreign name that resolves to this machine is how a site would get at the answers.
    let host = value("host").filter(|host| is_loopback(host));
    let same_origin = host.is_some_and(|host| {
        value("origin").is_none_or(|origin| origin == format!("http://{host}"))
    });
    // A link may lead to the page, but nothing foreign may set the server to work.
    let invited = request.uri().path() == "/"
        || value("sec-fetch-site").is_none_or(|site| ["same-origin", "none"].contains(&site));
    same_origin && invited
}

/// On any port, since a tunnel may bring the page to another.
fn is_loopback(host: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|ours| ours.eq_ignore_ascii_case(name))
}
