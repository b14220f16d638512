//! A page in Chromium, worked by real input through the DevTools protocol.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};
use tempfile::{TempDir, tempdir};

/// Chromium talks on descriptors 3 and 4, and refuses to start as root with its sandbox on.
const LAUNCH: &str = r#"exec chromium --headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync \
    --remote-debugging-pipe --user-data-dir=profile $([ "$(id -u)" = 0 ] && echo --no-sandbox) \
    3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
const PATIENCE: Duration = Duration::from_secs(120);

/// In the window's pixels.
pub type Point = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Screen {
    Desktop,
    Phone,
}

pub struct Browser {
    chromium: Child,
    messages: Receiver<Value>,
    session: Option<String>,
    last_id: u32,
    folder: TempDir,
}

impl Browser {
    /// Shows `page`, and gives it the functions of `drive-page.js`.
    pub fn open(page: &[u8], screen: Screen) -> Browser {
        let mut browser = Browser::launch();
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        let attached = browser.call("Target.attachToTarget", attach);
        browser.session = attached["sessionId"].as_str().map(String::from);
        browser.call("Page.enable", json!({}));
        browser.call("Runtime.enable", json!({}));
        browser.emulate(screen);

        let path = browser.folder.path().join("page.html");
        fs::write(&path, page).unwrap();
        browser.send("Page.navigate", json!({"url": format!("file://{}", path.display())}));
        browser.wait_for(|message| message["method"] == "Page.loadEventFired");
        browser.run(include_str!("../fixtures/drive-page.js"));
        browser.run("painted()");
        browser
    }

    fn launch() -> Browser {
        let (folder, mut shell) = (tempdir().unwrap(), Command::new("sh"));
        shell.current_dir(&folder).args(["-c", LAUNCH]);
        let mut chromium = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let texts = BufReader::new(chromium.stdout.take().unwrap()).split(0).map_while(Result::ok);
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            texts
                .map(|text| serde_json::from_slice(&text).unwrap())
                .try_for_each(|m| sender.send(m))
        });
        Browser { chromium, messages, session: None, last_id: 0, folder }
    }

    fn emulate(&mut self, screen: Screen) {
        let is_phone = screen == Screen::Phone;
        let [width, height] = if is_phone { [360, 700] } else { [1000, 700] };
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": is_phone});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        self.call("Emulation.setTouchEmulationEnabled", json!({"enabled": is_phone}));
    }

    /// The value of a JavaScript `expression`, once it has one.
    #[track_caller]
    pub fn ask<T: DeserializeOwned>(&mut self, expression: &str) -> T {
        let question =
            json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.call("Runtime.evaluate", question);
        assert!(answer["exceptionDetails"].is_null(), "{answer}");
        from_value(answer["result"]["value"].take()).unwrap()
    }

    pub fn run(&mut self, script: &str) {
        self.ask::<Value>(script);
    }

    pub fn middle_of(&mut self, selector: &str) -> Point {
        self.ask(&format!("middleOf({selector:?})"))
    }

    pub fn colour_at(&mut self, point: Point) -> [u8; 3] {
        let screenshot = self.call("Page.captureScreenshot", json!({}));
        self.ask(&format!("colourIn({}, {point:?})", screenshot["data"]))
    }

    pub fn click(&mut self, selector: &str) {
        let point = self.middle_of(selector);
        self.mouse("mousePressed", point);
        self.mouse("mouseReleased", point);
    }

    pub fn drag(&mut self, from: Point, to: Point) {
        self.mouse("mousePressed", from);
        self.mouse("mouseMoved", to);
        self.mouse("mouseReleased", to);
    }

    pub fn mouse(&mut self, kind: &str, [x, y]: Point) {
        let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
        self.call("Input.dispatchMouseEvent", event);
    }

    pub fn turn_wheel(&mut self, [x, y]: Point, down: i32) {
        let event = json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": down});
        self.call("Input.dispatchMouseEvent", event);
        self.run("painted()");
    }

    /// Puts fingers down at `from`, slides them to `to` and lifts them.
    pub fn slide_fingers(&mut self, from: &[Point], to: &[Point]) {
        for (kind, fingers) in [("touchStart", from), ("touchMove", to), ("touchEnd", &[])] {
            let points: Vec<_> = fingers.iter().map(|[x, y]| json!({"x": x, "y": y})).collect();
            self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
        }
        self.run("painted()");
    }

    /// With the codes by which the browser's own controls know a key.
    pub fn press(&mut self, key: &str) {
        let named = [
            ("Tab", 9),
            ("Escape", 27),
            (" ", 32),
            ("End", 35),
            ("Home", 36),
            ("ArrowLeft", 37),
            ("ArrowRight", 39),
        ];
        let code = named.iter().find(|(name, _)| *name == key).map_or(0, |(_, code)| *code);
        let text = if key.len() == 1 { key } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let id = self.send(method, parameters);
        self.wait_for(|message| message["id"] == id)["result"].take()
    }

    fn send(&mut self, method: &str, parameters: Value) -> u32 {
        self.last_id += 1;
        let mut message = json!({"id": self.last_id, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            message["sessionId"] = json!(session);
        }
        let pipe = self.chromium.stdin.as_mut().unwrap();
        pipe.write_all(format!("{message}\0").as_bytes()).expect("chromium should be on PATH");
        self.last_id
    }

    fn wait_for(&self, is_awaited: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("chromium should answer");
            let is_fault =
                message["method"] == "Runtime.exceptionThrown" || message["error"].is_object();
            assert!(!is_fault, "{message}");
            if is_awaited(&message) {
                return message;
            }
        }
    }
}

impl Drop for Browser {
    /// Waiting closes Chromium's pipe, at which it quits, and so leaves its profile to be deleted.
    fn drop(&mut self) {
        self.chromium.wait().ok();
    }
}
