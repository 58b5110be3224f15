import { canonicalJson, checkDepth } from '../../json/canonical';
import { ExactNumber, isJsonObject, type JsonObject, type JsonValue, valueAt } from '../../json/value';
import { jsonIn, type Path, pathSegment, quoteInPath } from '../documents';
import { looksGenerated } from '../handles/names';
import { alignItems, identityOf } from './align-items';
import { hasPlaceholder } from './pieces';

export type ChangeKind = 'changed' | 'added' | 'removed' | 'reordered';

export interface Change {
  kind: ChangeKind;
  /** As JSONPath. A definition is picked by its name, and any other item by its index. */
  path: string;
  /** Where it is in each document, as far as it is there. */
  beforePath: Path;
  afterPath: Path;
  before?: JsonValue;
  after?: JsonValue;
}

type Spot = Pick<Change, 'path' | 'beforePath' | 'afterPath'>;
type Key = string | number;

function inside(spot: Spot, before: Key | undefined, after: Key | undefined, segment?: string): Spot {
  checkDepth(spot.beforePath.length);
  return {
    path: spot.path + (segment ?? pathSegment(before ?? after ?? '')),
    beforePath: before === undefined ? spot.beforePath : [...spot.beforePath, before],
    afterPath: after === undefined ? spot.afterPath : [...spot.afterPath, after],
  };
}

function keysOnlyIn(object: JsonObject, other: JsonObject): string[] {
  return Object.keys(object).filter((key) => object[key] !== undefined && valueAt(other, key) === undefined);
}

class Differ {
  constructor(
    private readonly report: (change: Change) => void,
    private readonly definitionsField: string | undefined,
  ) {}

  compare(before: JsonValue | undefined, after: JsonValue | undefined, spot: Spot): void {
    if (before === undefined || after === undefined) {
      if (before !== after)
        this.report({ ...spot, kind: before === undefined ? 'added' : 'removed', before, after });
    } else if (Array.isArray(before) && Array.isArray(after)) this.#arrays(before, after, spot);
    else if (isJsonObject(before) && isJsonObject(after)) this.#objects(before, after, spot);
    else if (typeof before === 'string' && typeof after === 'string') this.#strings(before, after, spot);
    else if (before !== after) {
      const mayBeRespelt = before instanceof ExactNumber || after instanceof ExactNumber;
      if (!mayBeRespelt || canonicalJson(before) !== canonicalJson(after))
        this.report({ ...spot, kind: 'changed', before, after });
    }
  }

  /** Equal placeholders may stand for different secrets, so they are reported too. */
  #strings(before: string, after: string, spot: Spot): void {
    if (before === after && !hasPlaceholder(before)) return;
    const innerBefore = jsonIn(before);
    const innerAfter = innerBefore && jsonIn(after);
    if (innerAfter) this.compare(innerBefore, innerAfter, spot);
    else this.report({ ...spot, kind: 'changed', before, after });
  }

  #objects(before: JsonObject, after: JsonObject, spot: Spot): void {
    const added = keysOnlyIn(after, before);
    const renamed = new Map<string, string>();
    // In a map by id, the keys are what differs from run to run.
    const newIds = added.filter(looksGenerated);
    const oldIds = newIds.length > 0 ? keysOnlyIn(before, after).filter(looksGenerated) : [];
    if (oldIds.length === newIds.length)
      for (const [index, key] of oldIds.entries()) renamed.set(key, newIds[index] ?? key);
    for (const [key, value] of Object.entries(before)) {
      const afterKey = renamed.get(key) ?? key;
      const other = valueAt(after, afterKey);
      if (value === other && afterKey === key && typeof value !== 'string') continue;
      const child = inside(spot, key, afterKey);
      if (afterKey !== key) this.report({ ...child, kind: 'changed', before: key, after: afterKey });
      this.compare(value, other, child);
    }
    const paired = new Set(renamed.values());
    for (const key of added)
      if (!paired.has(key)) this.compare(undefined, after[key], inside(spot, key, key));
  }

  #arrays(before: JsonValue[], after: JsonValue[], spot: Spot): void {
    const areDefinitions = spot.beforePath.length === 1 && spot.beforePath[0] === this.definitionsField;
    const segmentFor = (item: JsonValue): string | undefined => {
      const identity = areDefinitions ? identityOf(item, true) : undefined;
      return identity && `[?@.${identity[0]}==${quoteInPath(identity[1])}]`;
    };
    const { partners, isReordered } = alignItems(before, after, areDefinitions);
    if (isReordered) this.report({ ...spot, kind: 'reordered' });
    for (const [index, item] of before.entries()) {
      const partner = partners[index];
      const other = partner === undefined ? undefined : after[partner];
      this.compare(item, other, inside(spot, index, partner, segmentFor(item)));
    }
    const paired = new Set(partners);
    for (const [index, item] of after.entries())
      if (!paired.has(index)) this.compare(undefined, item, inside(spot, undefined, index, segmentFor(item)));
  }
}

/** Reports each structural difference, and looks inside JSON that is held in text. Key order does not count. */
export function diffJson(
  before: JsonValue,
  after: JsonValue,
  report: (change: Change) => void,
  definitionsField?: string,
): void {
  new Differ(report, definitionsField).compare(before, after, { path: '$', beforePath: [], afterPath: [] });
}
