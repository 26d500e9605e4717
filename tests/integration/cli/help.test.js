import { expect, test } from 'vitest';
import { buildProgram } from '#harness/cli/program.js';

const withSubcommands = (command) => [command, ...command.commands.flatMap(withSubcommands)];

test('the help groups the commands by job', async () => {
  const help = (await buildProgram([])).helpInformation();
  expect(help).toMatch(/^Get started:\n +compare .*^Gate merges:\n +ratchet .*\n +gate /ms);
  expect(help).not.toContain('Commands:');
});

test("every command's help fits 100 columns, in a wider terminal too", async () => {
  const commands = withSubcommands(await buildProgram());
  const lines = commands.flatMap((command) =>
    command
      .configureOutput({ getOutHelpWidth: () => 250 })
      .helpInformation()
      .split('\n'),
  );
  expect(lines.join('\n')).toContain('--allow-loosening');
  expect(lines.filter((line) => line.length > 100)).toEqual([]);
});
