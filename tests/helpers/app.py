"""`crucible app` as a process of its own, and what a player does on its pages."""

import os
import subprocess
import sys

import psutil

from helpers.browser import overflow
from helpers.tiny import write

WAIT = 300_000  # Milliseconds, for a run.


class App:
    def __init__(self, folder):
        self.folder = folder
        self.start()

    def start(self):
        """Its browser is a stand-in, which writes down what it was told to open."""
        self.opened = self.folder.with_name("opened.txt")
        browser = write(self.folder.with_name("browser"), f'#!/bin/sh\necho "$@" > {self.opened}\n')
        browser.chmod(0o755)
        settings = {"CRUCIBLE_DATA_DIR": str(self.folder), "POKE_CONCURRENCY": "1"}
        settings |= {"BROWSER": str(browser), "TMPDIR": str(self.folder.parent)}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "crucible", "app"],
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()

    def kill(self):
        """Returns the processes of its own that outlive it."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        self.process.kill()
        self.process.communicate()
        left = psutil.wait_procs(children, timeout=1)[1]
        return [each for each in psutil.wait_procs(left, timeout=4)[1] if each.status() != "zombie"]


def press(page, name):
    assert overflow(page) == 0
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def quickly(page, name):
    """Returns the heading of the result."""
    button = page.get_by_role("button", name=name).first
    page.locator("form", has=button).first.get_by_label("Quick").check()
    press(page, name)
    return heading_of_result(page)


def heading_of_result(page):
    page.locator("body > header h1, .error").wait_for()
    return page.locator("body > header h1, .error").inner_text()


def keep(page, paste, name):
    page.get_by_label("Your Team").fill(paste)
    page.get_by_label("Its name").fill(name)
    press(page, "Just keep it")


def downloaded(page, link, tmp_path):
    with page.expect_download() as arriving:
        page.get_by_role("link", name=link).click()
    arriving.value.save_as(path := tmp_path / arriving.value.suggested_filename)
    return path
