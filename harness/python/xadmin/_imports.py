"""Where a strategy's or a game's imports lead: to its own modules, to the kit, or to neither."""

from __future__ import annotations

import builtins
import contextlib
import importlib
import os
import sys
from collections.abc import Callable, Collection, Iterator
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    Survey = tuple[list[str], list[str]]

# The modules that no file of a player or a kit can replace: those that any Python has loaded before
# a script begins, and our own two packages.
FIXED = {"abc", "codecs", "encodings", "io", "os", "site", "stat", "xadmin", "xadmin_host"}
FIXED.update(sys.builtin_module_names)

INIT_FILE = "__init__.py"
# The `__name__` of an entry that runs as a script, whose file's name could be that of a module that
# it imports. `multiprocessing` loads a script again under this name, so workers find its functions.
SCRIPT = "__mp_main__"
# The package that an entry's folder is, if the folder's own name will not do.
FOLDER = "__folder__"
ADAPTER = "__adapter__"
STANDARD_LIBRARY = os.path.dirname(contextlib.__file__)


class Finder:
    """A finder for `sys.meta_path`, which also runs the file `entry`.

    `top` is the top of the hand-in, which was called `top_name` before it was copied. The entry's
    own modules come before the kit's, unless `kit_wins`.
    """

    def __init__(
        self, entry: str, top: str, kit: str, *, top_name: str = "", kit_wins: bool = False
    ) -> None:
        self.entry = entry
        self.kit = kit
        self.kit_wins = kit_wins
        self.folder = os.path.dirname(entry)
        self.stem = os.path.splitext(os.path.basename(entry))[0].replace(".", "_")
        self.top = top or self.folder
        self.top_name = top_name
        self.is_in_package = bool(entry) and can_open(os.path.join(self.folder, INIT_FILE))
        self.is_init_file = os.path.basename(entry) == INIT_FILE
        # The folder that holds its outermost package, or else its own.
        self.root = self.folder
        while self.root != self.top and is_package(self.root):
            self.root = os.path.dirname(self.root)
        self.folders = [*filter(None, dict.fromkeys([self.folder, self.root, self.top]))]
        # The folders whose modules come before all others. A package's own is not among them if it
        # is imported as a whole, since there `import random` does not mean its `random.py`.
        is_inside = self.is_in_package and (kit_wins or self.is_init_file)
        self.foremost = self.folders[1:] if is_inside else self.folders

        # The names that have led to its own folders, and to the kit.
        self.found: set[str] = set()
        self.found_in_kit: set[str] = set()
        # For each name that its own module has taken, what the kit means by that name.
        self.displaced: dict[str, dict[str, ModuleType]] = {}
        # The names that the kit is importing now.
        self.yielded: set[str] = set()
        # The entry, once it is being imported as part of a package.
        self.pinned: ModuleSpec | None = None
        self.folder_package = FOLDER
        # The package through which an entry that is a script reaches its neighbours with a dot.
        self.script_package: str | None = None
        # Whatever comes before this in `sys.path` has been put there by the player.
        self.first_on_path = sys.path[0]

    def search_path(self) -> list[str]:
        """What follows the installed packages in `sys.path`."""
        kit = [self.kit] if self.kit else []
        return kit + self.folders if self.kit_wins else self.folders + kit

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if self.pinned and name == self.pinned.name and name not in self.yielded:
            return self.pinned
        if twin := self.loaded_twin(name):
            return ModuleSpec(name, AliasLoader(twin))  # type: ignore[arg-type]
        if path is not None or name in FIXED:
            return None
        if name == self.folder_package:
            self.found.add(name)
            return package_spec(name, self.folder)
        own = None if name in self.yielded else self.own_module(name)
        shared = self.module_in([self.kit], name) if self.kit else None
        if own and not (shared and self.kit_wins):
            self.found.add(name)
            return spec_from_file_location(name, self.module_in(self.inserted(), name) or own)
        if self.kit and (shared or name == "kit"):
            self.found_in_kit.add(name)
            spec = spec_from_file_location(name, shared) if shared else package_spec(name, self.kit)
            if spec and spec.submodule_search_locations:
                spec.submodule_search_locations += self.additions_to(name)
            return spec
        stems = (os.path.join(folder, name) for folder in self.folders)
        if any(os.path.isdir(stem) or os.path.isfile(f"{stem}.py") for stem in stems):
            self.found.add(name)
        elif name == self.top_name and self.is_free(name):
            self.found.add(name)
            return package_spec(name, self.top)
        return None

    def own_module(self, name: str) -> str | None:
        """Returns the file of its own that comes before all others under this name."""
        is_in_subpackage = self.is_in_package and self.folder != self.top
        if is_in_subpackage and self.module_in([STANDARD_LIBRARY], name):
            return self.module_in(self.folders[1:], name)
        return self.module_in(self.foremost, name)

    def inserted(self) -> list[str]:
        """Returns the folders below its top that the player has put at the front of `sys.path`."""
        count = sys.path.index(self.first_on_path) if self.first_on_path in sys.path else 0
        paths = [path for path in sys.path[:count] if isinstance(path, str)]
        return [path for path in paths if os.path.abspath(path).startswith(self.top + os.sep)]

    def loaded_twin(self, name: str) -> ModuleType | None:
        """Returns a script's neighbour, if that is loaded already under its other name.

        `from . import helper` and `import helper` both work in a script, and must give one module.
        """
        package, _, stem = name.rpartition(".")
        if self.script_package is None or package not in ("", self.script_package):
            return None
        twin = sys.modules.get(stem if package else f"{self.script_package}.{stem}")
        file = twin and self.module_in([self.folder], stem)
        if not file or getattr(twin, "__file__", None) != file:
            return None
        # Under its bare name, it stands in only where it would itself have been found.
        is_hidden = self.kit_wins and self.kit and self.module_in([self.kit], stem)
        if not package and (is_hidden or name in self.yielded or name in FIXED):
            return None
        self.found.add(name.partition(".")[0])
        return twin

    def module_in(self, folders: list[str], name: str) -> str | None:
        for folder in folders:
            stem = os.path.join(folder, name)
            for file in (os.path.join(stem, INIT_FILE), f"{stem}.py"):
                # An entrant called statistics.py must not hide the library from itself.
                if file != self.entry and can_open(file):
                    return file
        return None

    def additions_to(self, package: str) -> list[str]:
        """The hand-in's copies of one of the kit's packages, to which it may have added files."""
        copies = (os.path.join(folder, package) for folder in self.folders)
        return [copy for copy in copies if self.kit_wins and os.path.isdir(copy)]

    def is_elsewhere(self, name: str) -> bool:
        """Whether the kit, the standard library or an installed package has this name."""
        others = [folder for folder in sys.path if folder not in self.folders]
        return name in FIXED or PathFinder.find_spec(name, others) is not None

    def is_free(self, name: str) -> bool:
        is_taken = name in sys.modules or self.is_elsewhere(name)
        return name.isidentifier() and not is_taken and not self.own_module(name)

    def own_names(self) -> set[str]:
        """The names under which its own modules come before all others."""
        names = {name for folder in self.foremost for name in names_in(folder)}
        if self.kit_wins and self.kit:
            names = {name for name in names if not self.module_in([self.kit], name)}
        names = {name for name in names if self.own_module(name)}
        if self.is_init_file and os.path.dirname(self.folder) == self.root:
            # The kit may well hold the starter of the very package that is handed in.
            names.add(os.path.basename(self.folder))
        return names

    def survey(self, is_strategy: Callable[[str], bool]) -> Survey:
        """The names of its own modules, and of the kit's. They are the same in every game."""
        names = self.own_names()
        # Another strategy is no helper: one called random.py must not hide the library.
        taken = names.intersection(sys.modules)
        names -= {name for name in taken if is_strategy(os.path.join(self.folder, f"{name}.py"))}
        return sorted(names), names_in(self.kit)

    def make_way(self, survey: Survey, preloaded: Collection[str]) -> None:
        """Puts aside the namesakes that are loaded already, so that its own modules and the kit's
        win as they would in a script. `preloaded` names those of the kit that are loaded."""
        own, in_kit = survey
        for name in own:
            self.displaced.setdefault(name, take_out([name]) if name in sys.modules else {})
        for name in in_kit:
            if name not in sys.modules:
                continue
            if name not in preloaded:
                if self.module_in([self.kit], name):
                    take_out([name])
            elif self.kit_wins:
                getattr(sys.modules[name], "__path__", []).extend(self.additions_to(name))
        self.found_in_kit.update(preloaded)

    def forget(self) -> None:
        """Makes the next game import its own modules and the kit's afresh."""
        if self.found or self.found_in_kit:
            take_out(self.found | self.found_in_kit)
            for path in self.inserted():
                sys.path.remove(path)
        for name in self.found_in_kit:
            self.displaced.pop(name, None)
        self.found.clear()
        self.pinned = None

    def guard_kit(self) -> None:
        """From now on no module of the player's stands in for one that the kit or the adapter
        imports. Python has one table of modules, so the player's leaves it during such an import."""
        plain_import = builtins.__import__
        in_kit = f"{self.kit}/"
        clashes: dict[str, bool] = {}

        def guarded_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> ModuleType:
            importer = globals or {}
            # A relative import stays within the importer's own package.
            dotted_name = (importer.get("__package__") or "") if level else name
            top = dotted_name.partition(".")[0]
            if top in self.displaced and top not in self.yielded:
                is_kit = self.kit and str(importer.get("__file__")).startswith(in_kit)
                if top not in clashes:
                    clashes[top] = self.is_elsewhere(top)
                if clashes[top] and (is_kit or importer.get("__name__") == ADAPTER):
                    with self.yielding(top):
                        return plain_import(name, globals, locals, fromlist, level)
            return plain_import(name, globals, locals, fromlist, level)

        builtins.__import__ = guarded_import

    @contextlib.contextmanager
    def yielding(self, name: str) -> Iterator[None]:
        own = take_out([name])
        sys.modules.update(self.displaced[name])
        self.yielded.add(name)
        try:
            yield
        finally:
            self.yielded.remove(name)
            self.displaced[name] = take_out([name])
            sys.modules.update(own)

    def run(self, code: CodeType, *, as_main: bool) -> ModuleType:
        """Runs the entry: as a script, or as `import` would if it is in a package. `as_main` lets
        a pickle that the file made as a script find its classes."""
        loader = EntryLoader(code, as_main)
        stem = self.stem
        if not self.is_in_package:
            # A course's referee imports the file by its name, and so may its helpers.
            nameless = SCRIPT if as_main else "__strategy__"
            name = stem if self.kit_wins and self.is_free(stem) else nameless
            self.found.add(name)
            module = script(name, code.co_filename)
            if self.entry:
                module.__package__ = self.script_package = dotted(self.folder, self.top) or FOLDER
            loader.exec_module(module)
            return module
        package = dotted(self.folder, self.root)
        if not package:
            is_named = self.folder == self.top and self.is_free(self.top_name)
            package = self.folder_package = self.top_name if is_named else FOLDER
        name = package if stem == "__init__" else f"{package}.{stem}"
        self.found.add(package.partition(".")[0])
        self.pinned = spec_from_file_location(name, self.entry, loader=loader)
        return importlib.import_module(name)


class EntryLoader(SourceFileLoader):
    """Loads a file that has been compiled already."""

    def __init__(self, code: CodeType, as_main: bool) -> None:
        super().__init__(SCRIPT, code.co_filename)
        self.code = code
        self.as_main = as_main

    def is_package(self, fullname: str) -> bool:
        return os.path.basename(self.path) == INIT_FILE

    def exec_module(self, module: ModuleType) -> None:
        self.name = module.__name__
        if self.as_main:
            sys.modules["__main__"] = module
        exec(self.code, vars(module))


class AliasLoader:
    """Gives a module that is loaded already a second name."""

    def __init__(self, module: ModuleType) -> None:
        self.module = module

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: ModuleType) -> None:
        sys.modules[placeholder.__name__] = self.module


def script(name: str, file: str) -> ModuleType:
    """A new and empty module."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = file
    return module


def package_spec(name: str, folder: str) -> ModuleSpec | None:
    init_file = os.path.join(folder, INIT_FILE)
    if can_open(init_file):
        return spec_from_file_location(name, init_file)
    package = ModuleSpec(name, None, is_package=True)
    package.submodule_search_locations = [folder]
    return package


def is_package(folder: str) -> bool:
    return "." not in os.path.basename(folder) and can_open(os.path.join(folder, INIT_FILE))


def dotted(folder: str, root: str) -> str:
    """The name of `folder` as a package, seen from `root`. It is empty if they are the same."""
    return folder[len(root) + 1 :].replace(os.sep, ".")


def names_in(folder: str) -> list[str]:
    """The names in a folder that may be those of modules."""
    try:
        files = os.listdir(folder) if folder else []
    except OSError:
        return []
    stems = (file[:-3] if file.endswith(".py") else file for file in files)
    return [stem for stem in stems if stem.isidentifier() and stem not in FIXED]


def take_out(names: Collection[str]) -> dict[str, ModuleType]:
    """Removes these modules from `sys.modules`, with all their parts, and returns them."""
    if not any(name in sys.modules for name in names):
        return {}
    parts = [name for name in sys.modules if name.partition(".")[0] in names]
    return {name: sys.modules.pop(name) for name in parts}


def can_open(file: str) -> bool:
    try:
        os.close(os.open(file, os.O_RDONLY))
    except OSError:
        return False
    return True
