import { LoupeError } from '../../errors';

export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

type Category = 'waste' | 'design' | 'caching' | 'trust';

export interface Rule {
  category: Category;
  severity: Severity;
  title: string;
  fix: string;
  /** Its fix changes neither what a tool accepts nor what its text says, so `--fix` applies it. */
  isSafe?: boolean;
}

export const RULES = {
  'unused-defs': {
    category: 'waste',
    severity: 'warning',
    title: 'Unused $defs',
    fix: 'Give each tool only the definitions that it refers to.',
    isSafe: true,
  },
  'generated-titles': {
    category: 'waste',
    severity: 'info',
    title: 'Generated titles',
    fix: 'Remove each title that only repeats a name.',
    isSafe: true,
  },
  'padded-description': {
    category: 'waste',
    severity: 'info',
    title: 'Source indentation in descriptions',
    fix: 'Strip the indentation that the text had in its source file.',
    isSafe: true,
  },
  'long-description': {
    category: 'waste',
    severity: 'warning',
    title: 'Overlong descriptions',
    fix: 'Keep what is needed to choose and call the tool, and move the rest to a resource or into its errors.',
  },
  'repeated-text': {
    category: 'waste',
    severity: 'info',
    title: 'Repeated text',
    fix: "Say it once, in the server's instructions.",
  },
  'repeated-schema': {
    category: 'waste',
    severity: 'info',
    title: 'Repeated schemas',
    fix: 'Within a tool, define it once under $defs. Across tools, keep it in one, or merge them.',
  },
  'huge-enum': {
    category: 'waste',
    severity: 'warning',
    title: 'Huge enums',
    fix: 'Take a plain value, and name the nearest valid ones in the error.',
  },
  'malformed-tool': {
    category: 'design',
    severity: 'error',
    title: 'Malformed tools',
    fix: 'Give each tool a name, a text description and an inputSchema of type "object".',
  },
  'rejected-name': {
    category: 'design',
    severity: 'error',
    title: 'Names that an API rejects',
    fix: "Use letters, digits, _ and -, and stay within 64 characters with the host's prefix.",
  },
  'rejected-schema': {
    category: 'design',
    severity: 'error',
    title: 'Schemas that an API rejects',
    fix: 'Use one valid object at the root, plain parameter names, and items on every array.',
  },
  'dropped-tool': {
    category: 'design',
    severity: 'error',
    title: 'Tools that the host drops',
    fix: 'Remove the cause: until then the model never sees the tool.',
  },
  'cut-by-host': {
    category: 'design',
    severity: 'warning',
    title: 'Text that the host cuts',
    fix: 'Shorten it, and put what matters first.',
  },
  'name-collision': {
    category: 'design',
    severity: 'warning',
    title: 'Colliding names',
    fix: 'Rename one of the tools, or hide it.',
  },
  'overlapping-tools': {
    category: 'design',
    severity: 'warning',
    title: 'Overlapping tools',
    fix: 'Hide one, or say in each description when to choose it over the other.',
  },
  'missing-description': {
    category: 'design',
    severity: 'warning',
    title: 'Tools without a description',
    fix: 'Say what the tool does, when to use it and what it returns.',
  },
  'undescribed-parameters': {
    category: 'design',
    severity: 'info',
    title: 'Parameters without a description',
    fix: 'Say what each one means, and the form that it takes.',
  },
  'open-object': {
    category: 'design',
    severity: 'info',
    title: 'Wide-open objects',
    fix: 'List its properties, or describe the keys that it takes.',
  },
  'unbounded-list': {
    category: 'design',
    severity: 'info',
    title: 'Lists without paging or a filter',
    fix: 'Add a limit with a cursor, or a filter.',
  },
  'unhelpful-error': {
    category: 'design',
    severity: 'warning',
    title: 'Errors with no next step',
    fix: 'Say what was wrong, and what to call or change next.',
  },
  'opaque-output': {
    category: 'design',
    severity: 'info',
    title: 'Output that is mostly opaque ids',
    fix: 'Return names that a model can reason about, and ids only where a later call needs them.',
  },
  'oversized-result': {
    category: 'design',
    severity: 'warning',
    title: "Results over the host's limit",
    fix: 'Page or filter the output, or return a link to a resource.',
  },
  'unstable-order': {
    category: 'caching',
    severity: 'warning',
    title: 'Unstable tool order',
    fix: 'Sort the tools. Each new order misses the prompt cache from the first moved tool on.',
  },
  'missing-cache-hints': {
    category: 'caching',
    severity: 'warning',
    title: 'Missing cache hints',
    fix: 'Give the tools/list result a positive ttlMs and a cacheScope.',
  },
  'invisible-characters': {
    category: 'trust',
    severity: 'error',
    title: 'Invisible characters',
    fix: 'Remove them: a model reads what a person reviewing the text cannot see.',
    isSafe: true,
  },
  'model-instructions': {
    category: 'trust',
    severity: 'warning',
    title: 'Instructions aimed at the model',
    fix: 'Read the whole text before you trust this server. A description should only describe its tool.',
  },
  'cross-tool-instructions': {
    category: 'trust',
    severity: 'warning',
    title: 'Instructions about other tools',
    fix: "Read the whole text before you trust this server. It can steer the use of other servers' tools.",
  },
  'changed-definition': {
    category: 'trust',
    severity: 'warning',
    title: 'Definitions that changed',
    fix: 'Compare the two listings, and check that you expected the change.',
  },
} satisfies Record<string, Rule>;

export type RuleId = keyof typeof RULES;

export const RULE_IDS = Object.keys(RULES) as RuleId[];

export function parseRule(name: string): RuleId {
  const id = RULE_IDS.find((known) => known === name);
  if (id) return id;
  throw new LoupeError('usage', `There is no rule "${name}".`, `Choose from ${RULE_IDS.join(', ')}.`);
}
