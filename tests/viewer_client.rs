//! Starts `hexterra serve`, and talks to it over HTTP.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::sandbox::{Running, Sandbox};

pub struct Server {
    pub process: Running,
    pub host: String,
}

pub struct Answer {
    pub status: u16,
    head: String,
    pub body: Vec<u8>,
}

impl Server {
    pub fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let process = sandbox.start(&format!("serve {arguments} --port 0"));
        let address = process.until("http://");
        Self { host: address.trim_start_matches("http://").trim_end_matches('/').into(), process }
    }

    /// `headers` stand in place of the usual `Host`.
    pub fn ask(&self, request: &str, headers: Option<&str>, body: &str) -> Answer {
        let usual = format!("Host: {}", self.host);
        let headers = headers.unwrap_or(&usual);
        let length = body.len();
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let message = format!(
            "{request} HTTP/1.0\r\n{headers}\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(message.as_bytes()).unwrap();
        let mut bytes = Vec::new();
        // A server that refuses a body may hang up on it.
        stream.read_to_end(&mut bytes).ok();
        let gap = bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap();
        let body = bytes.split_off(gap + 4);
        let head = String::from_utf8(bytes).unwrap();
        Answer { status: head[9..12].parse().unwrap(), head, body }
    }

    pub fn get(&self, route: &str) -> Answer {
        self.ask(&format!("GET /api/v1/{route}"), None, "")
    }

    pub fn post(&self, route: &str, body: Value) -> Value {
        self.ask(&format!("POST /api/v1/{route}"), None, &body.to_string()).json()
    }

    /// The refusal, if any.
    pub fn set(&self, key: &str, value: &str) -> Option<String> {
        refusal(&self.post("change", json!({ "values": { key: value } })))
    }

    /// The refusal, if any.
    pub fn save(&self) -> Option<String> {
        refusal(&self.post("save", json!({})))
    }

    /// The state, once the full world of the latest change has grown.
    pub fn settled(&self) -> Value {
        let mut state = self.get("state").json();
        while state["current"]["draft"] != false
            || state["current"]["revision"] != state["revision"]
        {
            assert_eq!(state["failure"], Value::Null);
            let next = self.get(&format!("state?after={}", state["version"])).json();
            assert_ne!(next["version"], state["version"], "the world has stopped growing");
            state = next;
        }
        state
    }
}

impl Answer {
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", String::from_utf8_lossy(&self.body));
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(": "));
        headers.find(|header| header.0.eq_ignore_ascii_case(name)).unwrap().1
    }
}

fn refusal(verdict: &Value) -> Option<String> {
    verdict["refusal"].as_str().map(Into::into)
}
