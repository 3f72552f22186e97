import type { ASTNode } from '@marcbachmann/cel-js';

/** A variable and the literal field names after it: `outputs.critic.approved`. */
export interface Reference {
  readonly variable: string;
  readonly fields: readonly string[];
}

const COMPREHENSIONS = new Set(['all', 'exists', 'exists_one', 'map', 'filter']);
const RETURNS_INTEGER = /^(size|int|uint|indexOf|lastIndexOf|at|get[A-Z]\w+)$/;
/** By function, the index of its first integer parameter. */
const FIRST_INTEGER_PARAMETER = new Map([
  ['substring', 0],
  ['at', 0],
  ['indexOf', 1],
  ['lastIndexOf', 1],
  ['split', 1],
]);
const OPTIONAL_METHODS = new Set(['orValue', 'or', 'value', 'hasValue']);
const GLOBAL_NAME = /^(optional|bool|bytes|double|list|map|null_type|string|type)$/;
/** A comprehension costs one unit for this many characters of its translated body, for each element. */
const BODY_CHARS_PER_UNIT = 32;

/**
 * Rewrites parsed CEL as the CEL that is evaluated, and lists its references. In the result every number is a double,
 * as in JSON, the output of a skipped node is `null`, and each operation whose work depends on data charges its cost.
 */
export function translateExpression(root: ASTNode): { source: string; references: Reference[] } {
  const references: Reference[] = [];
  const localNames: string[] = [];
  const printCharged = (node: ASTNode) => `_charge(${printNode(node)})`;
  const printDynamic = (node: ASTNode) => `dyn(${printNode(node)})`;

  function readReference(node: ASTNode): Reference | undefined {
    if (node.op === 'id') {
      const isVariable = !localNames.includes(node.args) && !GLOBAL_NAME.test(node.args);
      return isVariable ? { variable: node.args, fields: [] } : undefined;
    }
    if (node.op !== '.' && node.op !== '.?' && node.op !== '[]' && node.op !== '[?]') return undefined;
    const [target, key] = node.args;
    const field = typeof key === 'string' ? key : key.op === 'value' && key.args;
    if (typeof field !== 'string') return undefined;
    const parent = readReference(target);
    return parent && { ...parent, fields: [...parent.fields, field] };
  }

  function printNode(node: ASTNode, isInReference = false): string {
    const reference = readReference(node);
    if (reference && !isInReference) references.push(reference);
    const printTarget = (target: ASTNode) => printNode(target, reference !== undefined);
    const isOutput = reference?.variable === 'outputs' && reference.fields.length === 1;
    if (isOutput && (node.op === '.' || node.op === '[]'))
      return `outputs[?${JSON.stringify(reference.fields[0])}].orValue(dyn(null))`;
    switch (node.op) {
      case 'value':
        return typeof node.args === 'bigint' ? printInteger(node.args) : node.input.slice(node.start, node.end);
      case 'id':
        return node.args;
      case '.':
      case '.?':
        return `${printTarget(node.args[0])}${node.op}${node.args[1]}`;
      case '[]':
      case '[?]':
        return `${printTarget(node.args[0])}${node.op.slice(0, -1)}${printNode(node.args[1])}]`;
      case 'call':
        return printCall(node.args[0], undefined, node.args[1]);
      case 'rcall':
        return printCall(...node.args);
      case 'list':
        return `[${node.args.map(printDynamic).join(', ')}]`;
      case 'map':
        return `{${node.args.map(([key, value]) => `${printNode(key)}: ${printDynamic(value)}`).join(', ')}}`;
      case '?:':
        return `(${printNode(node.args[0])} ? ${printDynamic(node.args[1])} : ${printDynamic(node.args[2])})`;
      case '!_':
      case '-_':
        return `(${node.op[0]}${printNode(node.args)})`;
      default:
        return printBinary(node.op, ...node.args);
    }
  }

  function printBinary(operator: string, left: ASTNode, right: ASTNode): string {
    if (operator === 'in') return `(${printCharged(left)} in _chargeList(${printNode(right)}))`;
    const comparesData = /^[=!]=$/.test(operator) && left.op !== 'value' && right.op !== 'value';
    const printOperand = operator === '+' || comparesData ? printCharged : printDynamic;
    const operation = `(${printOperand(left)} ${operator} ${printOperand(right)})`;
    return operator === '/' || operator === '%' ? `_finite${operation}` : operation;
  }

  function printCall(name: string, receiver: ASTNode | undefined, args: readonly ASTNode[]): string {
    const [first, second] = args;
    if (name.startsWith('_')) throw new Error(`there is no function ${name}()`);
    if (!receiver && name === 'has' && first) return printPresenceTest(first);
    if (receiver && first?.op === 'id' && second) {
      if (name === 'bind')
        return `cel.bind(${first.args}, ${printNode(second)}, ${printBody(first.args, args.slice(2))})`;
      if (COMPREHENSIONS.has(name)) {
        const body = printBody(first.args, args.slice(1));
        const cost = Math.ceil(body.length / BODY_CHARS_PER_UNIT);
        return `_range(${printNode(receiver)}, ${cost}.0).${name}(${first.args}, ${body})`;
      }
    }
    if (receiver && first && name === 'matches') return `_matches(${printCharged(receiver)}, ${printNode(first)})`;
    if (receiver && OPTIONAL_METHODS.has(name)) return `${printNode(receiver)}.${name}(${args.map(printDynamic)})`;
    if (name === 'size') {
      const operands = receiver ? [receiver, ...args] : args;
      return `_number(size(${operands.map((operand) => `_chargeSize(${printNode(operand)})`)}))`;
    }
    const firstInteger = FIRST_INTEGER_PARAMETER.get(name) ?? args.length;
    const printedArgs = args.map((arg, i) => (i < firstInteger ? printCharged(arg) : `int(${printNode(arg)})`));
    const call = `${receiver ? `${printCharged(receiver)}.` : ''}${name}(${printedArgs})`;
    return `${RETURNS_INTEGER.test(name) ? '_number' : '_charge'}(${call})`;
  }

  function printPresenceTest(node: ASTNode): string {
    const reference = readReference(node);
    if (!reference?.fields.length) return `has(${node.input.slice(node.start, node.end)})`;
    references.push(reference);
    return `${reference.variable}${reference.fields.map((field) => `[?${JSON.stringify(field)}]`).join('')}.hasValue()`;
  }

  function printBody(localName: string, nodes: readonly ASTNode[]): string {
    localNames.push(localName);
    const body = nodes.map((node) => printNode(node)).join(', ');
    localNames.pop();
    return body;
  }

  return { source: printNode(root), references };
}

function printInteger(value: bigint): string {
  if (!Number.isSafeInteger(Number(value))) throw new Error(`${value} is too large to be exact. Write it as a string`);
  return `${value}.0`;
}
