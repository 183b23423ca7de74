"""peers.py PEER OCI_LAYOUT ROOT_DIRECTORY: for each line on stdin, the seconds to a sandbox's first output.

Neither peer is given a registry's name, and the lab has no network card.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable

COMMAND = ("/bin/busybox", "uname")
Finish = Callable[[], Awaitable[object]]


async def microsandbox(_layout: str, root: str) -> tuple[str, Finish]:
    from microsandbox import Image, Sandbox

    sandbox = await Sandbox.create("peer", image=Image.bind(root), cpus=1, memory=1024, replace=True)
    return (await sandbox.exec(COMMAND[0], [COMMAND[1]])).stdout_text, sandbox.stop


async def boxlite(layout: str, _root: str) -> tuple[str, Finish]:
    from boxlite import SimpleBox

    box = await SimpleBox(rootfs_path=layout, cpus=1, memory_mib=1024).start()
    return (await box.exec(*COMMAND)).stdout, lambda: box.__aexit__(None, None, None)


async def main(peer: str, layout: str, root: str) -> None:
    start = {"microsandbox": microsandbox, "boxlite": boxlite}[peer]
    for _ in sys.stdin:
        began = time.monotonic()
        try:
            output, finish = await asyncio.wait_for(start(layout, root), 240)
            took = time.monotonic() - began
            await finish()
            print(took if output == "Linux\n" else f"it printed {output!r}", flush=True)
        except Exception as error:
            print(repr(error)[:600], flush=True)


asyncio.run(main(*sys.argv[1:]))
