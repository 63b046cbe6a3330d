//! Just enough HTTP to misbehave in ways that a framework would not allow.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use serde_json::Value;

#[derive(Clone)]
pub struct Request {
    pub method: String,
    pub target: String,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

#[derive(Clone)]
pub struct Answer {
    pub status: u16,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
    end: End,
}

/// What follows the body.
#[derive(Clone)]
pub enum End {
    Close,
    Reset,
    /// A reset in place of any answer.
    Nothing,
    /// These bytes at this interval, until the client leaves or half a minute is up.
    Repeat(Vec<u8>, Duration),
    /// Whatever this writes, in its own time.
    Later(Arc<Rest>),
}

type Rest = dyn Fn(&mut TcpStream) -> io::Result<()> + Send + Sync;

pub struct Server {
    pub url: String,
}

impl Server {
    /// Listens on loopback until the test process ends.
    pub fn start(handle: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (url, handle) = (
            format!("http://{}", listener.local_addr().unwrap()),
            Arc::new(handle),
        );
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let handle = handle.clone();
                thread::spawn(move || {
                    Request::read(&socket).and_then(|it| handle(&it).write(socket))
                });
            }
        });
        Self { url }
    }
}

impl Request {
    pub fn new(method: &str, target: &str, authorization: &str, body: &Value) -> Self {
        let headers = [
            ("authorization", authorization),
            ("content-type", "application/json"),
        ];
        let headers = headers
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .to_vec();
        Self {
            method: method.into(),
            target: target.into(),
            headers,
            body: body.to_string().into(),
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value.as_str())
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn is_invoke(&self) -> bool {
        self.target.contains("/invoke")
    }

    /// An invoke that asks for calls, which the gate's first probe does not.
    pub fn is_journey(&self) -> bool {
        self.is_invoke() && String::from_utf8_lossy(&self.body).contains("\\n1. ")
    }

    fn read(socket: &TcpStream) -> io::Result<Self> {
        let mut reader = BufReader::new(socket);
        let (first, headers) = read_head(&mut reader)?;
        let mut words = first.split(' ').map(str::to_owned);
        let (method, target) = (
            words.next().unwrap_or_default(),
            words.next().unwrap_or_default(),
        );
        let mut request = Self {
            method,
            target,
            headers,
            body: Vec::new(),
        };
        request.body.resize(
            request
                .header("content-length")
                .map_or(0, |it| it.parse().unwrap()),
            0,
        );
        reader.read_exact(&mut request.body).map(|()| request)
    }
}

impl Answer {
    pub fn new(status: u16, content_type: &str, body: impl Into<Vec<u8>>) -> Self {
        let headers = vec![("content-type".to_owned(), content_type.to_owned())];
        Self {
            status,
            headers,
            body: body.into(),
            end: End::Close,
        }
    }

    pub fn page(status: u16) -> Self {
        Self::new(
            status,
            "text/html",
            format!("<html><h1>Page {status}</h1></html>"),
        )
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// The first `length` bytes of the body, and then `end`.
    pub fn until(mut self, length: usize, end: End) -> Self {
        self.body.truncate(length);
        Self { end, ..self }
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    fn write(self, mut socket: TcpStream) -> io::Result<()> {
        if !matches!(self.end, End::Nothing) {
            write_head(
                &socket,
                &format!("HTTP/1.1 {} X", self.status),
                &self.headers,
                None,
            )?;
            socket.write_all(&self.body)?;
        }
        match self.end {
            End::Close => Ok(()),
            End::Later(rest) => rest(&mut socket),
            End::Reset | End::Nothing => {
                // A reset discards what the client has not read yet.
                thread::sleep(Duration::from_millis(150));
                tokio::net::TcpSocket::from_std_stream(socket).set_zero_linger()
            }
            End::Repeat(bytes, pause) => (0..30_000 / pause.as_millis()).try_for_each(|_| {
                thread::sleep(pause);
                socket.write_all(&bytes)
            }),
        }
    }
}

/// Speaks HTTP/1.0, so that the answer is not chunked and ends with the connection.
pub fn send(url: &str, request: &Request) -> Answer {
    let (mut reader, mut body) = (begin(url, request), Vec::new());
    let (first, headers) = read_head(&mut reader).unwrap();
    let _ = reader.read_to_end(&mut body);
    Answer {
        status: first[9..12].parse().unwrap(),
        headers,
        body,
        end: End::Close,
    }
}

/// Sends a request, and leaves its answer to be read as it comes.
pub fn begin(url: &str, request: &Request) -> BufReader<TcpStream> {
    let mut socket = TcpStream::connect(url.split('/').nth(2).unwrap()).unwrap();
    let first = format!("{} {} HTTP/1.0", request.method, request.target);
    write_head(&socket, &first, &request.headers, Some(request.body.len())).unwrap();
    // A server that refuses a large body need not read it.
    let _ = socket.write_all(&request.body);
    BufReader::new(socket)
}

fn read_head(reader: &mut impl BufRead) -> io::Result<(String, Vec<(String, String)>)> {
    let mut lines = reader.lines();
    let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let fields = lines.map_while(Result::ok).map_while(|line| {
        line.split_once(':')
            .map(|(name, value)| (name.to_lowercase(), value.trim().to_owned()))
    });
    Ok((first, fields.collect()))
}

fn write_head(
    mut socket: &TcpStream,
    first: &str,
    headers: &[(String, String)],
    length: Option<usize>,
) -> io::Result<()> {
    let framing = ["content-length", "transfer-encoding", "connection"];
    let kept = headers
        .iter()
        .filter(|(name, _)| !framing.contains(&name.as_str()));
    let fields: String = kept
        .map(|(name, value)| format!("{name}: {value}\r\n"))
        .collect();
    let length = length
        .map(|length| format!("content-length: {length}\r\n"))
        .unwrap_or_default();
    socket.write_all(format!("{first}\r\n{fields}{length}connection: close\r\n\r\n").as_bytes())
}
