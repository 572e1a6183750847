use super::*;

/// Writes `ash.zip`. `members` is Python that calls `add(name, contents, mode)`.
fn zip(folder: &Folder, members: &str) {
    let maker = format!(
        "import zipfile
z = zipfile.ZipFile('ash.zip', 'w')
def add(name, contents='', mode=0o100644):
    info = zipfile.ZipInfo(name)
    info.external_attr = mode << 16
    z.writestr(info, contents, zipfile.ZIP_DEFLATED)
LINK = 0o120777
{members}
z.close()"
    );
    folder.write("maker.py", maker);
    shell(folder, "python3 maker.py");
}

#[test]
fn a_zip_plays_as_its_folder_does_and_has_its_hash() {
    let folder = Folder::new();
    folder.write_executable("ash/start", program("$(cat data/book)"));
    folder.write("ash/data/book", "6");
    plays(&folder, named("ash"), &[], 6.0);
    let hash = || events(&folder)[0]["start"]["hashes"][0].clone();
    let of_folder = hash();
    zip(
        &folder,
        r"add('My work/start', open('ash/start').read()); add('My work\\data\\book', '6')
add('__MACOSX/My work/._start'); add('.DS_Store'); add('My work/.DS_Store')",
    );
    plays(&folder, named("ash.zip"), &[], 6.0);
    assert_eq!(hash(), of_folder);
    plays(
        &folder,
        json!({"strategy": "ash.zip", "entry": "My work/start"}),
        &[],
        6.0,
    );
    folder.write("ash/data/book", "7");
    plays(&folder, named("ash"), &[], 7.0);
    assert_ne!(hash(), of_folder);
}

#[test]
fn links_are_kept_only_if_they_stay_inside() {
    let folder = Folder::new();
    folder.write(
        "bot.py",
        script(
            "import os",
            "sum(map(os.path.islink, ['in', 'up', 'far', 'd/round']))",
        ),
    );
    zip(
        &folder,
        "add('bot.py', open('bot.py').read()); add('in', 'bot.py', LINK); add('up', '..', LINK)
add('far', '/etc/passwd', LINK); add('d/top', '..', LINK); add('d/round', 'top/..', LINK)",
    );
    plays(&folder, named("ash.zip"), &[], 1.0);
}

#[test]
fn a_bad_zip_is_refused_with_its_cause() {
    let folder = Folder::new();
    let mark = folder.join("mark");
    for (members, cause) in [
        ("", "it is empty"),
        ("add('../mark')", "would lie outside it"),
        (
            &*format!("add('{}')", mark.display()),
            "would lie outside it",
        ),
        (
            "add('a', '.', LINK); add('a/b'); add('c')",
            "holds \"a\" twice",
        ),
        ("add('x' * 300)", "no file can be called"),
        ("add('a/' * 200 + 'b')", "nest deeper"),
        ("for n in range(20001): add(str(n))", "limit of 20000 files"),
        (
            "add('a'); z.filelist[0].file_size = 300 << 20",
            "limit of 256 MB",
        ),
        (
            "add('a', 'x' * 9999); z.filelist[0].file_size = 5",
            "damaged",
        ),
        ("add('a', 'x'); z.filelist[0].CRC = 1", "damaged"),
        ("add('a', 'x'); z.filelist[0].flag_bits = 1", "password"),
    ] {
        zip(&folder, members);
        attempt(&folder, named("ash.zip"))
            .exits(2)
            .says("ash.zip: ")
            .says(cause);
    }
    folder.write("ash.zip", "PK, and no more");
    attempt(&folder, named("ash.zip"))
        .exits(2)
        .says("is not a zip");
    assert!(!mark.exists());
}
