//! A zip or a tar as a strategy, and those that are refused.

use super::*;
use crate::support::Folder;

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
    let hash = || folder.events("r.jsonl")[0]["start"]["hashes"][0].clone();
    let of_folder = hash();
    zip(
        &folder,
        r"add('My work/start', open('ash/start').read()); add('My work\\data\\book', '6')
add('__MACOSX/My work/._start'); add('.DS_Store'); add('My work/.DS_Store')",
    );
    plays(&folder, named("ash.zip"), &[], 6.0);
    assert_eq!(hash(), of_folder);
    for (flags, name) in [
        ("-czf", "ash.tar.gz"),
        ("-cf", "ash.tar"),
        ("-czf", "renamed.zip"),
    ] {
        shell(&folder, &format!("tar {flags} {name} ./ash"));
        plays(&folder, named(name), &[], 6.0);
        assert_eq!(hash(), of_folder);
    }
    plays(
        &folder,
        json!({"strategy": "ash.zip", "entry": "start"}),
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
        ("add('../mark')", "outside"),
        (&*format!("add('{}')", mark.display()), "outside"),
        (
            "add('a', '.', LINK); add('a/b'); add('c')",
            "holds \"a\" twice",
        ),
        ("add('x' * 300)", "no file … xxx"),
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

#[test]
fn what_tools_add_to_a_zip_changes_nothing() {
    let folder = Folder::new();
    folder.write(
        "bot.py",
        script("", "int(open('donn\\u00e9es.txt').read())"),
    );
    let work = "add('bot.py', open('bot.py').read()); add('donne\\u0301es.txt', '5')";
    let mut hashes = Vec::new();
    for more in [
        "",
        "add('/')",
        "add('env/pyvenv.cfg'); [add(f'env/lib/{n}.py') for n in range(20001)]",
        "add('node_modules/big', 'x'); z.filelist[-1].file_size = 300 << 20",
    ] {
        zip(&folder, &format!("{more}\n{work}"));
        plays(&folder, named("ash.zip"), &[], 5.0);
        hashes.push(folder.events("r.jsonl")[0]["start"]["hashes"][0].clone());
    }
    hashes.dedup();
    assert_eq!(hashes.len(), 1);
}

#[test]
fn a_bad_tar_is_refused_with_its_cause() {
    let folder = Folder::new();
    for (members, cause) in [
        ("add('../mark')", "outside"),
        (
            "add('a', type=tarfile.SYMTYPE, linkname='.'); add('a/b')",
            "holds \"a\" twice",
        ),
        (
            "add('a', type=tarfile.LNKTYPE, linkname='/etc/passwd')",
            "leads outside",
        ),
        ("add('a', type=tarfile.FIFOTYPE)", "it is empty"),
        ("add('x' * (3 << 20))", "damaged"),
        (
            "t.fileobj.write(info('a', size=1 << 40).tobuf())",
            "limit of 256 MB",
        ),
        (
            "t.fileobj.write(info('a', size=1 << 20).tobuf())",
            "damaged",
        ),
    ] {
        let maker = format!(
            "import tarfile
t = tarfile.open('ash.tar.gz', 'w:gz')
def info(name, **fields):
    member = tarfile.TarInfo(name)
    for field, value in fields.items(): setattr(member, field, value)
    return member
def add(name, **fields): t.addfile(info(name, **fields))
{members}
t.close()"
        );
        folder.write("maker.py", maker);
        shell(&folder, "python3 maker.py");
        attempt(&folder, named("ash.tar.gz")).exits(2).says(cause);
    }
    assert!(!folder.join("mark").exists());
}

#[test]
fn a_tars_hard_links_outlast_its_wrapping_folder() {
    let folder = Folder::new();
    let level = "sum(int(open(name).read()) for name in ['a.txt', 'b.txt', 'data/c.txt'])";
    folder.write("work/bot.py", script("", level));
    folder.write("work/data/c.txt", "2");
    shell(
        &folder,
        "ln work/data/c.txt work/a.txt; ln work/a.txt work/b.txt; tar czf ash.tgz work",
    );
    plays(&folder, named("ash.tgz"), &[], 6.0);
}
