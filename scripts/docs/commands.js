import { SETTINGS_GROUP } from '#harness/cli/settings-flags.js';
import { code, described, table } from './markdown.js';

const withSubcommands = (command) => [command, ...command.commands];
const nameOf = (command) => (command.parent.parent ? `${command.parent.name()} ${command.name()}` : command.name());

/** What several commands share, once, and then each command, by job. */
export function commandsText(program) {
  const commands = program.commands.flatMap(withSubcommands);
  const runnable = commands.filter((command) => command.commands.length === 0);
  const users = new Map();
  for (const command of runnable) {
    for (const { key } of inputsOf(command)) users.set(key, [...(users.get(key) ?? []), command]);
  }
  const isShared = ({ key }) => users.get(key).length > 1;
  const isUsual = ({ key }) => users.get(key).length > runnable.length / 2;

  const sharedRow = (input) => {
    const exceptions = runnable.filter((command) => !users.get(input.key).includes(command)).map(nameOf);
    const scope = isUsual(input) ? `; every command but ${exceptions.map(code).join(', ')}` : '';
    return [code(input.syntax), input.meaning + scope];
  };
  const section = (command) => {
    const summary = described(nameOf(command), command.description());
    const inputs = inputsOf(command);
    const others = inputs.filter(({ isSetting }) => !isSetting);
    const own = others.filter((input) => !isShared(input)).map(({ syntax, meaning }) => [code(syntax), meaning]);
    return [
      `### ${nameOf(command)}`,
      `${summary[0].toUpperCase()}${summary.slice(1)}.` +
        listed(
          '[Shared](#shared-flags)',
          others.filter((input) => isShared(input) && !isUsual(input)),
        ) +
        listed(
          '[Settings](settings.md)',
          inputs.filter(({ isSetting }) => isSetting),
        ),
      ...(own.length > 0 ? [table(['', ''], own)] : []),
    ];
  };

  const shared = runnable.flatMap(inputsOf).filter((input) => isShared(input) && !input.isSetting);
  const jobs = [...new Set(program.commands.map((command) => command.helpGroup()))];
  return [
    '## Shared flags',
    table(['', ''], [...new Map(shared.map((input) => [input.key, input])).values()].map(sharedRow)),
    ...jobs.flatMap((job) => [
      `## ${job.replace(/:$/, '')}`,
      ...program.commands
        .filter((command) => command.helpGroup() === job)
        .flatMap(withSubcommands)
        .flatMap(section),
    ]),
  ].join('\n\n');
}

/** A command's arguments and flags. Two with the same `key` are the same. */
function inputsOf({ registeredArguments, options }) {
  const input = (name, syntax, { description, argChoices, helpGroupHeading }) => ({
    name,
    syntax,
    key: `${syntax} ${description}`,
    meaning: described(name, description) + (argChoices ? `: ${argChoices.map(code).join(', ')}` : ''),
    isSetting: helpGroupHeading === SETTINGS_GROUP,
  });
  return [
    ...registeredArguments.map((argument) => {
      const name = argument.name() + (argument.variadic ? '...' : '');
      const syntax = argument.required ? `<${name}>` : `[${name}]`;
      return input(syntax, syntax, argument);
    }),
    ...options.map((option) => input(option.long, option.flags, option)),
  ];
}

function listed(label, inputs) {
  return inputs.length > 0 ? ` ${label}: ${inputs.map(({ name }) => code(name)).join(', ')}.` : '';
}
