import { type AnyNode, type Program, parse } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import type { Finding } from '../../model/results.js';
import type { Snippet } from './snippets.js';

const MAY_READ_WIDTH = /innerWidth|outerWidth|clientWidth|offsetWidth|matchMedia|\.width\b/;
const WINDOW = String.raw`(?:(?:window|self|globalThis|top)\.)?`;
const READS_WIDTH = new RegExp(
  `^(?:${WINDOW}(?:innerWidth|outerWidth|(?:screen|visualViewport)\\.width)` +
    String.raw`|${WINDOW}document\.(?:documentElement|body)\.(?:clientWidth|offsetWidth|getBoundingClientRect\(\)\.width)` +
    String.raw`|[\w$]+\((?:window|document)\)\.(?:width|innerWidth|outerWidth)\(\))$`,
);
/** As in `'fit-' + innerWidth`, which picks a class or a file. */
const ENDS_AS_A_NAME = /[a-z][-_/]?$/i;
/** No screen is narrower, so a smaller number is no breakpoint. */
const LEAST_WIDTH = 200;

/**
 * Finds where a script chooses by the viewport's width while the page loads. What answers only to a later event,
 * such as closing a menu on a resize, changes no picture and is fine.
 */
export function findWidthScripts({ file, line, text }: Snippet): Finding[] {
  const program = MAY_READ_WIDTH.test(text) ? parsed(text) : undefined;
  if (!program) return [];
  const sourceOf = (node: AnyNode): string => text.slice(node.start, node.end);
  const firesResize = /Event\(\s*['"`]resize|trigger\(\s*['"`]resize|\(window\)\.resize\(\)|onresize\(\)/.test(text);
  const aliases: { name: string; scope: AnyNode }[] = [];
  const isWidth = (node: AnyNode | null | undefined): boolean => {
    if (!node) return false;
    if (node.end - node.start < 100 && READS_WIDTH.test(sourceOf(node).replace(/\s|\?(?=\.)/g, ''))) return true;
    if (node.type === 'LogicalExpression') return isWidth(node.left) || isWidth(node.right);
    if (node.type === 'CallExpression')
      return /^(Math\.\w+|String|Number)$/.test(sourceOf(node.callee)) && node.arguments.some(isWidth);
    return (
      node.type === 'Identifier' &&
      aliases.some(({ name, scope }) => name === node.name && scope.start <= node.start && node.end <= scope.end)
    );
  };

  const switchesOnWidth = (node: AnyNode, ancestors: AnyNode[]): boolean => {
    if (node.type === 'SwitchStatement') return isWidth(node.discriminant);
    if (node.type === 'MemberExpression') return node.computed && isWidth(node.property);
    if (node.type === 'TemplateLiteral') {
      return node.expressions.some((each, index) => isWidth(each) && ENDS_AS_A_NAME.test(node.quasis[index].value.raw));
    }
    if (node.type === 'BinaryExpression' && node.operator === '+') {
      return node.left.type === 'Literal' && ENDS_AS_A_NAME.test(String(node.left.value)) && isWidth(node.right);
    }
    if (node.type === 'CallExpression') {
      const [query] = node.arguments;
      const isMatchMedia = node.callee.end - node.callee.start < 40 && sourceOf(node.callee).endsWith('matchMedia');
      return (
        isMatchMedia && query !== undefined && query.type !== 'Identifier' && /width\s*[:<>=]/.test(sourceOf(query))
      );
    }
    if (node.type !== 'BinaryExpression' || !/^([<>]=?|[!=]==?)$/.test(node.operator)) return false;
    const other = isWidth(node.left) ? node.right : isWidth(node.right) && node.left;
    if (!other) return false;
    if (other.type === 'Literal') return Number(other.value) >= LEAST_WIDTH;
    return (other.type === 'Identifier' && constants.has(other.name)) || ancestors.some(searchesList);
  };

  const constants = new Set<string>();
  const findings: Finding[] = [];
  fullAncestor(program, (node, _state, ancestors) => {
    const scope = ancestors.findLast(isFunction) ?? program;
    if (node.type === 'VariableDeclarator' && node.id.type === 'ObjectPattern') {
      const name = /\binnerWidth\s*:\s*([\w$]+)/.exec(sourceOf(node.id))?.[1];
      if (name) aliases.push({ name, scope });
    }
    if (node.type === 'VariableDeclarator' && node.id.type === 'Identifier') {
      if (isWidth(node.init)) aliases.push({ name: node.id.name, scope });
      // Minifiers use their short names over and over.
      const isNamedWidth =
        node.init?.type === 'Literal' && Number(node.init.value) >= LEAST_WIDTH && node.id.name.length > 2;
      if (isNamedWidth) constants.add(node.id.name);
    }
    if (!switchesOnWidth(node, ancestors) || (!firesResize && isInLaterHandler(ancestors, sourceOf))) return;
    findings.push({
      rule: 'width-script',
      file,
      line: line + (node.loc?.start.line ?? 1) - 1,
      message: `A script switches on the width: ${sourceOf(node).split('\n')[0].slice(0, 80)}`,
      fix: 'Lay the page out with CSS that holds at every width.',
    });
  });
  return findings;
}

/** What does not parse does not run either. */
function parsed(text: string): Program | undefined {
  for (const sourceType of ['script', 'module'] as const) {
    try {
      return parse(text, { ecmaVersion: 'latest', sourceType, locations: true, allowReturnOutsideFunction: true });
    } catch {
      // It may be the other type.
    }
  }
  return undefined;
}

function isFunction(node: AnyNode): boolean {
  return node.type.includes('Function');
}

function methodOf(node: AnyNode): string {
  const callee = node.type === 'CallExpression' ? node.callee : undefined;
  const name = callee?.type === 'MemberExpression' ? callee.property : callee;
  return name?.type === 'Identifier' ? name.name : '';
}

/** As in `widths.find((width) => innerWidth >= width)`. */
function searchesList(node: AnyNode): boolean {
  return /^(find|findLast|findIndex|findLastIndex|filter)$/.test(methodOf(node));
}

function isInLaterHandler(ancestors: AnyNode[], sourceOf: (node: AnyNode) => string): boolean {
  return ancestors.some((node, index) => {
    const parent = ancestors[index - 1];
    if (!parent || !isFunction(node)) return false;
    if (parent.type === 'AssignmentExpression')
      return /\bon(?!load|pageshow|readystate)[a-z]+$/.test(sourceOf(parent.left));
    if (/^(resize|scroll|click)$/.test(methodOf(parent))) return true;
    const isListener = parent.type === 'CallExpression' && /^(addEventListener|on)$/.test(methodOf(parent));
    return isListener && !/load|ready|pageshow/i.test(sourceOf(parent.arguments[0]));
  });
}
