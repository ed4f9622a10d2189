"""What a learner does off the happy path. JupyterLab and the browser edition share it.

The page must expose `jupyterapp`.
"""

import re

import lab
from playwright.sync_api import expect
from school import as_bytes

from autograder._lessons.lessons import lesson_exercises
from reservo_core.language import tr

RUN = """async ([upwards, skipped]) => {
  const { content: notebook, model, sessionContext } = jupyterapp.shell.currentWidget;
  const after = (ms) => new Promise((done) => setTimeout(done, ms));
  await sessionContext.ready;
  while (sessionContext.kernelDisplayStatus !== "idle") await after(100);
  const code = notebook.widgets.filter(({ model }) => model.type === "code");
  for (const cell of upwards ? code.reverse() : code) {
    if (skipped.includes(cell.model.id)) continue;
    notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    const ran = jupyterapp.commands.execute("notebook:run-cell", { activate: false });
    const tooLong = after(120_000).then(() => true);
    if (await Promise.race([ran.catch(() => {}).then(() => false), tooLong]))
      throw new Error(`${cell.model.id} never ended`);
  }
  return model.toJSON().cells;
}"""


def run_cells(page, upwards=False, skipped=()):
    """Run the code one cell at a time, past any error. Returns each cell's outputs by its id."""
    cells = page.evaluate(RUN, [upwards, list(skipped)])
    return {cell["id"]: cell["outputs"] for cell in cells if "outputs" in cell}


def restart(page):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.wait_until_idle(page)


def said(outputs):
    return "\n".join("".join(out.get("data", {}).get("text/plain", "")) for out in outputs)


def assert_survives_a_restart(page, lesson):
    """A solved lesson that has been passed, run from its last cell to its first."""
    restart(page)
    ran = run_cells(page, upwards=True)
    points = sum(exercise.points for exercise in lesson_exercises(lesson))
    full_marks = tr(f"{points} de {points} puntos", f"{points} of {points} automatic")
    assert full_marks in said(list(ran.values())[-1])
    waiting = tr("↑ Falta ejecutar una celda", "↑ A cell above has to run first")
    for name, outputs in ran.items():
        if any(output["output_type"] == "error" for output in outputs):
            assert waiting in said(outputs), (name, outputs)
        if name.startswith("check"):
            unrun = tr("○ Sin intentar", "○ Not attempted")
            assert said(outputs).strip().startswith((waiting, unrun)), (name, outputs)
    shown = lab.notebook(page).locator(".jp-OutputArea")
    other = re.compile(tr("Exercise|Send|Rules", "Ejercicio|Enviar|Reglas"))
    expect(shown.filter(has_text=other)).to_have_count(0)
    expect(shown.locator(".rw", has_text="NameError")).to_have_count(0)
    assert full_marks in said(run_cells(page, skipped=list(ran)[:-1])[list(ran)[-1]])


def sources(page, path=None):
    """The cells' texts: those of a stored notebook, or else of the one in front.

    Jupyter's server empties a file to write it, so this waits for any save that is under way.
    """
    cells = page.evaluate(
        """async (path) => {
          if (!path) return jupyterapp.shell.currentWidget.model.toJSON().cells;
          const read = () => jupyterapp.serviceManager.contents.get(path, {content: true});
          return (await (navigator.locks?.request("reservo-save", read) ?? read())).content.cells;
        }""",
        path,
    )
    return ["".join(cell["source"]) for cell in cells]


def written_answer(page):
    return lab.notebook(page).locator(f"[data-windowed-list-index='{_written_index(page)}']")


def _written_index(page):
    return page.evaluate(
        """jupyterapp.shell.currentWidget.content.widgets.findIndex(
             (cell) => cell.model.id.startsWith("written"))"""
    )


def write_answer(page, text, clicks=2, enter=False):
    """Type on the first written answer, and return the notebook's texts."""
    index = _written_index(page)
    page.evaluate("(n) => jupyterapp.shell.currentWidget.content.scrollToItem(n)", index)
    written_answer(page).locator(".jp-RenderedMarkdown p").click(click_count=clicks)
    page.keyboard.type("\n" * enter + text)
    page.keyboard.press("ControlOrMeta+Enter")
    return sources(page)


def assert_typing_changes_only_the_answer(page):
    expected, index = sources(page), _written_index(page)
    stub, expected[index] = expected[index], "add my 2 cents, xyz"  # shortcuts in Command mode
    for way in ({"clicks": 1, "enter": True}, {"clicks": 1}, {"clicks": 2}):
        set_source(page, index, stub)
        expect(written_answer(page).locator(".jp-RenderedMarkdown")).to_contain_text(stub)
        assert write_answer(page, expected[index], **way) == expected, way
    expected[index] += " and more"
    assert write_answer(page, " and more", clicks=1) == expected


def assert_the_page_is_judged(page):
    """On a solved lesson 03: an edit that has not run, a slip, and a blank written answer."""
    ids = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells.map((c) => c.id)")

    def run(*names):
        return said(run_cells(page, skipped=set(ids) - set(names))[names[-1]])

    run(*(name for name in ids[: ids.index("check-03-3")] if name.startswith(("cell", "answer"))))
    assert "✓" in run("check-03-3")
    place = ids.index("answer-03-3")
    set_source(page, place, sources(page)[place].replace("+= 1", "=+ 1"))
    assert tr("↑ Tu respuesta cambió", "↑ Your answer has changed") in run("check-03-3")
    assert "`correct =+ 1`. `=+`" in run("answer-03-3", "check-03-3")
    for text, is_blank in (("YOUR ANSWER HERE", True), ("Mine.", False)):
        set_source(page, _written_index(page), text)
        card = run(ids[max(n for n, code in enumerate(sources(page)) if "score_card(" in code)])
        assert (tr("escrita en blanco", "still blank") in card) == is_blank


def save(page):
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")


def set_source(page, index, text):
    page.evaluate(
        "([n, text]) => jupyterapp.shell.currentWidget.model.sharedModel.cells[n].setSource(text)",
        [index, text],
    )


HOLD_SAVES = """() => {
  const { contents } = jupyterapp.serviceManager;
  const [save, { promise, resolve }] = [contents.save, Promise.withResolvers()];
  window.held = false;
  window.release = () => void resolve((contents.save = save));
  contents.save = (...args) => ((held = true), promise.then(() => save.apply(contents, args)));
}"""
ALL_BUT_SETUP = """jupyterapp.shell.currentWidget.model.toJSON().cells
  .map((cell) => cell.id).filter((id) => id !== "setup")"""
START_SAVING = "void (window.saving = jupyterapp.shell.currentWidget.context.save())"


def overlap_saves(slow, quick, slow_work, quick_work):
    """One tab works, and its save hangs just before it writes while the other works and saves."""
    slow.bring_to_front()
    slow.evaluate(HOLD_SAVES)
    slow_work()
    slow.evaluate(START_SAVING)
    slow.wait_for_function("held", polling=100)
    quick.bring_to_front()
    quick_work()
    quick.evaluate(START_SAVING)
    quick.wait_for_timeout(500)  # time to overtake, if nothing stopped it
    slow.evaluate("release()")
    for tab in (slow, quick):
        tab.evaluate("saving")


def assert_a_forgotten_tab_undoes_nothing(page, forgotten, path):
    """Both tabs show the lesson at `path`, which has no work yet."""

    def run_a_cell():
        run_cells(forgotten, skipped=forgotten.evaluate(ALL_BUT_SETUP))

    overlap_saves(forgotten, page, run_a_cell, lambda: write_answer(page, "the real work"))
    assert "the real work" in sources(page, path)
    run_a_cell()
    save(forgotten)
    assert sources(forgotten) == sources(page, path) == sources(page)


def assert_no_version_is_lost(page, second_tab, path, upload):
    """Both tabs show the lesson at `path`. `upload` is a third version of it."""

    def version(number=0):
        other = f" ({tr('otra versión', 'other version')} {number})" if number else ""
        return "\n".join(sources(page, path.replace(".ipynb", f"{other}.ipynb")))

    def work_in_second_tab():
        write_answer(second_tab, " from the second tab")
        set_source(second_tab, 3, "my own notes")

    overlap_saves(
        page, second_tab, lambda: write_answer(page, " from the first tab"), work_in_second_tab
    )
    expect(second_tab.get_by_role("button", name=tr("Abrirla", "Open it"))).to_be_visible()
    expect(second_tab.locator(".jp-Dialog")).to_have_count(0)
    assert "from the first tab" in version() and "my own notes" in version()
    assert "from the second tab" in version(1)
    second_tab.close()
    page.bring_to_front()

    write_answer(page, ", unsaved")
    upload["cells"][0]["source"] = "# Uploaded"
    with page.expect_file_chooser() as chooser:
        page.locator("[data-jp-item-name=uploader]").click()
    name = path.rpartition("/")[2]
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": as_bytes(upload)})
    page.locator(".jp-Dialog .jp-mod-warn").click()
    expect(lab.notebook(page).locator("h1")).to_contain_text("Uploaded")
    save(page)
    assert "# Uploaded" in version() and "from the first tab, unsaved" in version(2)

    set_source(page, 0, "# Typed before leaving")
    page.locator(".jp-DirListing-item", has_text="00_").click(button="right")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    assert "# Typed before leaving" in version()
    page.keyboard.press("Escape")
