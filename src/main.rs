use std::process::ExitCode;

// A build makes and drops many small values on all cores, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    katalog::run()
}
