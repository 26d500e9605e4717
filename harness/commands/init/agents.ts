import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AGENT_NAMES, type AgentName } from '../../loop/agent-names.js';
import { FidelityError } from '../../model/errors.js';
import { statOrNothing, writeAtomically } from '../../system/files.js';
import { shellWord } from '../../system/shell.js';
import { decodeText } from '../../system/text.js';
import { type Merge, withJsonItem, withJsonValue, withTomlItems, withTomlTable } from './settings-files.js';
import { skillText } from './skill.js';
import { variablesOfCheck } from './variables.js';

const CHECK_SECONDS = 600;

/** How an agent starts Fidelity. */
export interface Launcher {
  /** From the project's folder or one below it. */
  command: string[];
  /** The CLI's script from the project's folder, where the project has it installed. */
  script?: string;
}

export interface AgentFile {
  /** From the project's folder. */
  path: string;
  /** Undefined where the file is new. */
  before?: string;
  after: string;
}

interface AgentSetup {
  settings: [path: string, ...merges: Merge[]][];
  skills: string;
  next: string;
}

/** What each file holds once the agent is set up. It writes nothing, so that a damaged file stops it all. */
export async function planAgentFiles(
  folder: string,
  agent: AgentName,
  launcher: Launcher,
): Promise<{ files: AgentFile[]; next: string }> {
  if (!AGENT_NAMES.includes(agent)) {
    throw new FidelityError('usage', `"${agent}" is no agent that init knows. Give ${AGENT_NAMES.join(', ')}.`, {
      agent,
    });
  }
  const { settings, skills, next } = setupOf(agent, launcher, await variablesOfCheck(folder));
  const skill: Merge = (text) => text || skillText(lineOf(launcher.command));
  const files: AgentFile[] = [];
  for (const [path, ...merges] of [...settings, [`${skills}/fidelity/SKILL.md`, skill] as const]) {
    const file = join(folder, path);
    const before = (await statOrNothing(file)) && decodeText(await readFile(file));
    files.push({ path, before, after: merges.reduce((text, merge) => merge(text, path), before ?? '') });
  }
  return { files, next };
}

export async function writeAgentFile(folder: string, file: AgentFile): Promise<'written' | 'merged' | 'kept'> {
  const { path, before, after } = file;
  if (after === before) return 'kept';
  if (before === undefined) {
    await writeAtomically(join(folder, path), after);
    return 'written';
  }
  // In place, so that a link stays a link, and a file with tokens in it stays private.
  const handle = await open(join(folder, path), 'r+');
  try {
    await handle.writeFile(after);
    await handle.truncate(Buffer.byteLength(after));
  } finally {
    await handle.close();
  }
  return 'merged';
}

function setupOf(agent: AgentName, { command: words, script }: Launcher, variables: string[]): AgentSetup {
  const [command, ...args] = [...words, 'mcp'];
  const hook = lineOf([...words, 'stop-hook', agent]);
  const isOurHook = (item: unknown): boolean => JSON.stringify(item).includes(` stop-hook ${agent}`);
  const stopHook = (line: string): Merge =>
    withJsonItem(['hooks', 'Stop'], { hooks: [{ type: 'command', command: line, timeout: CHECK_SECONDS }] }, isOurHook);
  switch (agent) {
    case 'claude':
      return {
        settings: [
          ['.mcp.json', withJsonValue(['mcpServers', 'fidelity'], { type: 'stdio', command, args })],
          // A hook runs wherever the agent last changed to.
          ['.claude/settings.json', stopHook(`cd "$CLAUDE_PROJECT_DIR" && ${hook}`)],
        ],
        skills: '.claude/skills',
        next: 'Start Claude Code in this folder, and approve the server "fidelity" when it asks.',
      };
    case 'codex': {
      const server = { command, args, startup_timeout_sec: 30, tool_timeout_sec: CHECK_SECONDS, env_vars: variables };
      // Codex hands a server only the variables that are listed. A server that an earlier init wrote gets them too.
      const withVariables = withTomlItems(['mcp_servers', 'fidelity', 'env_vars'], variables, (table) =>
        [table.args].flat().includes('mcp'),
      );
      return {
        settings: [
          ['.codex/config.toml', withTomlTable(['mcp_servers', 'fidelity'], server), withVariables],
          ['.codex/hooks.json', stopHook(hook)],
        ],
        skills: '.agents/skills',
        next: 'Start Codex in this folder and trust the project. The stop hook runs once you have trusted it in /hooks.',
      };
    }
    case 'cursor': {
      // Cursor does not say where it starts a server, so both paths are spelled out.
      const root = `\${workspaceFolder}`;
      const start = script ? { command: 'node', args: [`${root}/${script}`, 'mcp'] } : { command, args };
      const server = { type: 'stdio', command: start.command, args: [...start.args, '--config', root] };
      return {
        settings: [
          ['.cursor/mcp.json', withJsonValue(['mcpServers', 'fidelity'], server)],
          [
            '.cursor/hooks.json',
            withJsonValue(['version'], 1),
            withJsonItem(['hooks', 'stop'], { command: hook, timeout: CHECK_SECONDS }, isOurHook),
          ],
        ],
        skills: '.cursor/skills',
        next: 'Open this folder in Cursor, and enable the server "fidelity" in its MCP settings.',
      };
    }
  }
}

function lineOf(words: string[]): string {
  return words.map(shellWord).join(' ');
}
