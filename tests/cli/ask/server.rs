//! A provider of our own on loopback, which does as each test says and remembers what it was sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Request {
    /// From 0, in order of arrival.
    pub number: usize,
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

impl Request {
    pub fn turns(&self) -> Vec<&str> {
        let messages = self.body["messages"].as_array().unwrap();
        messages.iter().map(|message| message["content"].as_str().unwrap()).collect()
    }
}

pub struct Server {
    pub url: String,
    seen: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// `respond` gives the bytes to send back before the connection is closed.
    pub fn start(respond: impl Fn(&Request) -> String + Send + Sync + 'static) -> Self {
        Self::behind(|stream| stream, respond)
    }

    /// `greet` does what comes before HTTP on each connection: a proxy's part, or TLS.
    pub fn behind<Stream: Read + Write + Send + 'static>(
        greet: impl Fn(TcpStream) -> Stream + Send + 'static,
        respond: impl Fn(&Request) -> String + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (seen, respond) = (Arc::<Mutex<Vec<Request>>>::default(), Arc::new(respond));
        let server = Self { url, seen: seen.clone() };
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten().map(greet) {
                let (seen, respond) = (seen.clone(), respond.clone());
                std::thread::spawn(move || {
                    let (head, body) = read(&mut stream)?;
                    let mut seen = seen.lock().unwrap();
                    let request = Request { number: seen.len(), head, body };
                    seen.push(request.clone());
                    drop(seen);
                    stream.write_all(respond(&request).as_bytes()).ok()
                });
            }
        });
        server
    }

    pub fn saying(text: &'static str) -> Self {
        Self::start(move |_| says(text))
    }

    pub fn seen(&self) -> Vec<Request> {
        self.seen.lock().unwrap().clone()
    }
}

fn read(stream: impl Read) -> Option<(String, Value)> {
    let mut reader = BufReader::new(stream);
    let lines = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let head = lines.collect::<Vec<_>>().join("\n").to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    Some((head, serde_json::from_slice(&body).unwrap_or_default()))
}

/// Each of `headers` ends with its own line end.
pub fn response(status: u16, headers: &str, body: impl ToString) -> String {
    let body = body.to_string();
    format!("HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\n\r\n{body}", body.len())
}

pub fn error(status: u16, code: &str, message: &str) -> String {
    response(status, "retry-after-ms: 1\r\n", json!({"error": {"code": code, "message": message}}))
}

pub fn completion(message: Value, finish_reason: &str) -> Value {
    json!({
        "object": "chat.completion",
        "choices": [{"message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 31, "completion_tokens": 7},
    })
}

pub fn says(text: &str) -> String {
    response(200, "", completion(json!({"content": text}), "stop"))
}
