import { spawn } from 'node:child_process';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// No handler runs after SIGKILL, but our end of a pipe closes. This shell keeps a list, and works it off at that moment.
const REAPER = `trap '' INT TERM HUP
while IFS= read -r line; do
  case $line in
    +*) set -- "$@" "\${line#+}" ;;
    -*) for item; do shift; [ "$item" = "\${line#-}" ] || set -- "$@" "$item"; done ;;
  esac
done
for item; do case $item in /*) ;; *) kill -9 "-$item" ;; esac; done
for item; do case $item in /*) rm -rf -- "$item" || { sleep 1; rm -rf -- "$item"; } ;; esac; done`;

let pipe: Socket | undefined;

/** Has a process group killed, or a folder removed, however this process ends. Returns the call that takes that back. */
export function reapOnExit(target: { group: number } | { folder: string }): () => void {
  const item = 'group' in target ? String(target.group) : target.folder;
  if (process.platform === 'win32' || item.includes('\n')) return () => {};
  pipe ??= startReaper();
  pipe.write(`+${item}\n`);
  return () => void pipe?.write(`-${item}\n`);
}

function startReaper(): Socket {
  const child = spawn('/bin/sh', ['-c', REAPER], { detached: true, stdio: ['pipe', 'ignore', 'ignore'], cwd: '/' });
  child.on('error', () => {}).unref();
  return (child.stdin as Socket).on('error', () => {}).unref();
}

export interface TempFolder {
  path: string;
  remove(): Promise<void>;
}

/** A private folder that never outlives this process. */
export async function makeTempFolder(prefix = join(tmpdir(), 'fidelity-')): Promise<TempFolder> {
  const path = await realpath(await mkdtemp(prefix));
  const release = reapOnExit({ folder: path });
  return {
    path,
    remove: async () => {
      await rm(path, { recursive: true, force: true, maxRetries: 3 });
      release();
    },
  };
}
