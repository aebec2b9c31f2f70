"""What a learner does in the site's JupyterLite."""

import json

import nbformat
from playwright.sync_api import expect

from oddslab.tutor.masters import BEGIN, END


class Learner:
    """Someone with a browser of their own. Without `python` they can only edit, which is quick."""

    def __init__(self, browser, address, python):
        blocked = {} if python else {"service_workers": "block"}
        self.address, self.page = address, browser.new_page(reduced_motion="reduce", **blocked)
        self.page.set_default_timeout(150_000)
        if not python:
            self.stop_python()

    def stop_python(self):
        """From the next page on. Starting Python is most of a test's cost."""
        self.page.context.add_init_script("Worker = class extends EventTarget { postMessage() {} }")

    def open(self, path):
        self.page.goto(f"{self.address}run/notebooks/index.html?path={path}")
        self.wait_for_notebook()

    def wait_for_notebook(self):
        expect(self.page.get_by_role("button", name="Download notebook")).to_be_visible()

    def switch_to(self, path):
        """Put another notebook in this tab, whose Python is already running."""
        self.in_notebook("panel.model.fromString(argument)", self.stored(path))
        reset = f"%cd -q /drive/{path.rpartition('/')[0]}\n%reset -f"
        run = "panel.sessionContext.session.kernel.requestExecute({code: argument}).done"
        self.in_notebook(f"await {run}", reset)

    def in_notebook(self, script, argument=None):
        panel = "const panel = jupyterapp.shell.currentWidget, cells = panel.content.widgets;"
        return self.page.evaluate(f"async argument => {{ {panel} {script} }}", argument)

    def notebook(self):
        return nbformat.reads(self.in_notebook("return panel.model.toString()"), 4)

    def texts(self):
        return self.in_notebook("return cells.map(cell => cell.model.sharedModel.source)")

    def cell(self, text):
        find = "const cell = cells.find(c => c.model.sharedModel.source.includes(argument));"
        select = "panel.content.activeCellIndex = cells.indexOf(cell);"
        self.in_notebook(f"{find} {select} await panel.content.scrollToCell(cell)", text)
        return self.page.locator(".jp-Cell.jp-mod-active")

    def type(self, old, new):
        cell = self.cell(old)
        cell.locator(".cm-content").fill(new)
        return cell

    def run(self, old, new=None):
        cell = self.type(old, new) if new else self.cell(old)
        self.in_notebook("await jupyterapp.commands.execute('notebook:run-cell')")
        return cell.locator(".jp-OutputArea")

    def run_all(self):
        """Returns the text of all that was shown, and fails on any error or warning."""
        expect(self.page.locator("#course-status")).to_contain_text("Ready")
        self.in_notebook("await jupyterapp.commands.execute('notebook:run-all-cells')")
        cells = [cell for cell in self.notebook().cells if cell.cell_type == "code"]
        outputs = [output for cell in cells for output in cell.outputs]
        assert [o for o in outputs if "traceback" in o or o.get("name") == "stderr"] == []
        assert all(cell.execution_count for cell in cells)
        return "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)

    def solve(self, source):
        """Fill in the worked solutions from a notebook that has them."""

        def name(cell):
            return cell.metadata.get("task") or cell.metadata.get("nbgrader", {}).get("grade_id")

        solved = {name(cell): cell.source for cell in source.cells if BEGIN in cell.source}
        solved["student_id"] = 'student_id = "ada"'
        texts = [solved.get(name(cell), cell.source) for cell in self.notebook().cells]
        texts = [text.replace(BEGIN, "").replace(END, "") for text in texts]
        self.in_notebook("cells.forEach((c, n) => c.model.sharedModel.source = argument[n])", texts)

    def wait_for_autosave(self):
        self.page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")

    def press(self, label):
        button = self.page.get_by_role("button", name=label)
        if not button.is_visible():
            self.page.get_by_role("button", name="Save or restore your work").click()
        button.click()

    def download(self, label, folder):
        with self.page.expect_download() as started:
            self.press(label)
        started.value.save_as(folder / started.value.suggested_filename)
        return folder / started.value.suggested_filename

    def restore(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.press("Restore a copy")
        chooser.value.set_files(path)
        return self.page.locator("#course-message")

    def contents(self, call, argument=None):
        return self.in_notebook(f"return jupyterapp.serviceManager.contents.{call}", argument)

    def store(self, path, text):
        self.contents("save(argument, {type: 'directory'})", path.rpartition("/")[0])
        self.contents("save(argument[0], {format: 'text', content: argument[1]})", [path, text])

    def names_in(self, folder):
        return sorted(file["name"] for file in json.loads(self.stored(folder)))

    def stored(self, path):
        return json.dumps(self.contents("get(argument, {content: true})", path)["content"])
