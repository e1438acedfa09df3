"""Runs under LibreOffice's own Python, and talks to it over a named pipe. See office.py."""

import json
import subprocess
import sys
import time
import uuid
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException

FILTERS = {
    ".xlsx": "Calc MS Excel 2007 XML",
    ".xls": "MS Excel 97",
    ".ods": "calc8",
    ".csv": "Text - txt - csv (StarCalc)",
}


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext(
        "com.sun.star.bridge.UnoUrlResolver", local
    )
    for _ in range(600):
        try:
            context = resolver.resolve(f"uno:{pipe};urp;StarOffice.ComponentContext")
            return context.ServiceManager.createInstanceWithContext(
                "com.sun.star.frame.Desktop", context
            )
        except NoConnectException:
            time.sleep(0.2)
    raise SystemExit("LibreOffice did not start")


def work(desktop, job):
    book = desktop.loadComponentFromURL(
        Path(job["source"]).as_uri(), "_blank", 0, [PropertyValue(Name="Hidden", Value=True)]
    )
    for place, keys in job["typed"].items():
        sheet, address = place.rsplit("!", 1)
        book.Sheets.getByName(sheet).getCellRangeByName(address).FormulaLocal = keys
    book.calculateAll()
    target = Path(job["target"])
    options = [PropertyValue(Name="FilterName", Value=FILTERS[target.suffix])]
    if target.suffix == ".csv":
        options.append(PropertyValue(Name="FilterOptions", Value="44,34,76"))  # commas, UTF-8
    book.storeToURL(target.as_uri(), options)
    book.close(True)


def main():
    pipe = f"pipe,name=xlnb{uuid.uuid4().hex}"
    office = subprocess.Popen(
        [
            "soffice",
            "--headless",
            f"-env:UserInstallation={Path(sys.argv[1]).as_uri()}",
            f"--accept={pipe};urp;",
        ],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    desktop = connect(pipe)
    try:
        for job in json.load(sys.stdin):
            work(desktop, job)
    finally:
        desktop.terminate()
        office.wait(60)


if __name__ == "__main__":
    main()
