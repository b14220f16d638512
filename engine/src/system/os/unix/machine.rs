//! What the machine is.

pub fn kernel_release() -> Option<String> {
    Some(rustix::system::uname().release().to_string_lossy().into())
}
