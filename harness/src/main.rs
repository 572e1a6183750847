//! The `xadmin` binary, which starts itself again as the warden of sandboxed processes.

fn main() -> std::process::ExitCode {
    xadmin::loader::serve_if_launcher();
    xadmin::cli::main()
}
