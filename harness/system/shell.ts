import { quote } from 'shlex';
import { forEachChild, parse, type SyntaxNode } from 'unbash';

/** A word as a POSIX shell needs it. A placeholder such as `{out}` stays bare. */
export function shellWord(word: string): string {
  const plain = word.replace(/\{(\w+)\}/g, '$1');
  return quote(plain) === plain ? word : quote(word);
}

export interface ParsedWord {
  /** Without its quotes. */
  value: string;
  /** Where it stands in the line, quotes included. */
  pos: number;
  end: number;
}

/** The simple commands of a line of shell, in order, without their assignments and redirections. */
export function commandsIn(line: string): ParsedWord[][] {
  const commands: ParsedWord[][] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Command' && node.name)
      commands.push([node.name, ...node.args.filter((arg) => arg.type === 'Word')]);
    forEachChild(node, visit);
  };
  visit(parse(line));
  return commands;
}
