fn main() -> std::process::ExitCode {
    xadmin::loader::serve_if_launcher();
    xadmin::cli::main()
}
