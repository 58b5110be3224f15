import { excerpt, formatCount } from '../../format';
import { asString, type JsonObject, type JsonValue } from '../../json/value';
import type { HostLimits } from '../hosts/profiles';
import type { PricedTool } from '../price';
import type { Pricing, ServerListing } from '../pricing';
import { pathOf, type SchemaNode } from '../schema-nodes';
import type { Edit } from './edits';
import type { Finding } from './finding';
import type { Severity } from './rules';

export interface RecordedResult {
  tool: string;
  /** The JSON-RPC response. */
  response: JsonValue;
  call?: Finding['call'];
}

/** A listing, with whatever else is known about its server. */
export interface AuditedServer extends ServerListing {
  /** The `tools/list` result's own fields, when its protocol revision has cache hints. */
  cacheHints?: { ttlMs?: number; cacheScope?: string };
  /** The listing that this one replaced. */
  previous?: { tools: JsonObject[]; instructions?: string; seenAt: number };
  /** Whether these same tools have been listed in another order. */
  wasReordered?: boolean;
  results?: RecordedResult[];
}

/** What a check looks at: one server, among the others. Hidden tools are left out. */
export interface Subject {
  server: AuditedServer;
  tools: PricedTool[];
  /** Every server's tools, in order. */
  allTools: PricedTool[];
  pricing: Pricing;
  limits: HostLimits;
}

/** A finding as a check states it. The tokens saved are counted afterwards, from its edits. */
export interface Draft {
  at?: PricedTool;
  path?: string[];
  message: string;
  severity?: Severity;
  /** The fix, as edits to `at`. */
  edits?: Edit[];
  /** The fix, when it spans tools. */
  editsByTool?: Map<PricedTool, Edit[]>;
  /** Text that the fix moves to the server's instructions, and so still pays for once. */
  movedText?: string;
  call?: Finding['call'];
}

export type Check = (subject: Subject) => Iterable<Draft>;

/** Makes a check out of one that looks at a single tool. */
export function eachTool(check: (tool: PricedTool, subject: Subject) => Draft | Draft[] | undefined): Check {
  return (subject) =>
    subject.tools.flatMap((at) => {
      const found = check(at, subject);
      return found ? [found].flat().map((draft) => ({ at, ...draft })) : [];
    });
}

export interface Description {
  text: string;
  owner: PricedTool;
  /** Absent for the tool's own description. */
  node?: SchemaNode;
}

export function descriptionsOf(owner: PricedTool): Description[] {
  const own = asString(owner.tool.description);
  const descriptions: Description[] = own ? [{ text: own, owner }] : [];
  for (const node of owner.nodes)
    if (typeof node.schema.description === 'string')
      descriptions.push({ text: node.schema.description, owner, node });
  return descriptions;
}

export function descriptionPath({ node }: Description): string[] {
  return node ? pathOf(node, 'description') : ['description'];
}

export function quote(text: string, limit = 90): string {
  return `"${excerpt(text, limit)}"`;
}

/** `a, b, c and 4 more`. */
export function listSome(names: string[], shown = 3): string {
  const head = names.slice(0, shown).map((name) => excerpt(name, 60));
  return head.join(', ') + (names.length > shown ? ` and ${formatCount(names.length - shown)} more` : '');
}

/** The lower-case words of an identifier or a sentence. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/([a-z\d])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.match(/[\p{L}\d]+/gu) ?? [];
}
