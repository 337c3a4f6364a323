"""What a student is given."""

from pathlib import Path

from . import ASSIGNMENTS, ROOT, predict
from .assignment import Assignment
from .sources import library, mutants, pool_source


def kit_file(name: str) -> str:
    return (ASSIGNMENTS / "kit" / name).read_text("utf-8")


def cmake_lists(assignment: Assignment) -> str:
    lines = [
        "cmake_minimum_required(VERSION 3.20)",
        f"project({assignment.name} CXX)",
        "include(kit/starter.cmake)",
        "",
    ]
    if assignment.name == "properties":
        lines += ["add_pool(checks mutants/correct.cpp)", "add_check(correct-pool checks)"]
        lines += [f"add_practice_mutant({name})" for name in practice_pools() if name != "correct"]
    else:
        lines.append("add_checks(checks)")
        for check in assignment.checks():
            if check.under_tsan:
                lines.append(f"add_check_under_tsan({check.name})")
            elif check.points > 0 and not check.hidden:
                lines.append(f"add_check({check.name} checks)")
    return "\n".join(lines) + "\n"


def practice_pools() -> dict[str, str]:
    numbered = enumerate(mutants("practice"), 1)
    return {"correct": pool_source()} | {f"practice-{n}": pool_source(each) for n, each in numbered}


def starter_files(assignment: Assignment) -> dict[str, str]:
    files = {"README.md": assignment.handout()}
    if assignment.name == "predict":
        files["answers.txt"] = predict.answer_sheet(assignment, filled_in=False)
        files["check.cmake"] = (assignment.folder / "check.cmake").read_text("utf-8")
        return files
    yours = " ".join(name for name in assignment.handed_in() if name.endswith(".cpp"))
    files |= assignment.files(starter=True)
    files |= {
        name: path.read_text("utf-8") for name, path in library(assignment.needs_jdk_pool).items()
    }
    files |= {f"kit/{name}": kit_file(name) for name in ("starter.cmake", "forbidden.txt")}
    files |= {
        f"poolbook/{name}": (ROOT / name).read_text("utf-8") for name in ("LICENSE", "NOTICE")
    }
    files["CMakeLists.txt"] = cmake_lists(assignment)
    files["check.cmake"] = kit_file("check.cmake").replace("@YOUR_SOURCES@", yours)
    if assignment.name == "properties":
        files |= {f"mutants/{name}.cpp": text for name, text in practice_pools().items()}
    return files


def write_files(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
