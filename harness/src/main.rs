//! The `xadmin` binary, which also serves as its own launcher of sandboxed processes.

fn main() -> std::process::ExitCode {
    xadmin::loader::serve_if_launcher();
    xadmin::cli::main()
}
