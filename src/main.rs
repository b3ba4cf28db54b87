use std::process::ExitCode;

// A build makes and drops many small values on all cores, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let code = katalog::run();
    // The system takes all memory back at once, so the allocator need not hand it over piece by piece.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
    code
}
