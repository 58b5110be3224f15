import { excerpt } from '../../format';
import { isNumberText } from '../../forms/decimal';
import { type JsonObject, type JsonValue, numberFromDigits } from '../../json/value';
import { formatPath, mapLeaves, type Path, scalarText } from '../documents';
import { AnswerIndex } from './answer-index';
import { type Link, type Source } from './links';
import { idsAround } from './names';

/** A link as it was followed in one run. */
export interface FollowedLink {
  path: string;
  fromStep: number;
  recorded: string;
  live: string;
}

export type Substitution = { sent: JsonObject; links: FollowedLink[] } | { obstacle: string };

type Sought = Map<number, Map<string, { source: Source; recorded: string }>>;

function keyOf({ step, path }: Source, recorded: string): string {
  return `${step} ${path} ${recorded}`;
}

/** The handles to look for in each step's answer. */
export function soughtHandles(steps: Array<{ links: Link[] }>): Sought {
  const sought: Sought = new Map();
  for (const { sources, recorded } of steps.flatMap(({ links }) => links))
    for (const source of sources) {
      const inStep = sought.get(source.step) ?? new Map();
      sought.set(source.step, inStep.set(keyOf(source, recorded), { source, recorded }));
    }
  return sought;
}

/** The values that one run's answers gave in place of the recorded handles. */
export class LiveHandles {
  readonly #live = new Map<string, string>();

  constructor(private readonly sought: Sought) {}

  isSource(step: number): boolean {
    return this.sought.has(step);
  }

  learn(step: number, result: JsonValue | undefined): void {
    const handles = this.sought.get(step);
    if (!handles) return;
    const index = new AnswerIndex(result);
    for (const [key, { source, recorded }] of handles) {
      const live = index.find(source, recorded);
      if (live !== undefined) this.#live.set(key, live);
    }
  }

  /** What to send in place of `sent`, or why it cannot be sent. A link whose value was edited away is left alone. */
  substitute(sent: JsonObject, links: Link[]): Substitution {
    if (links.length === 0) return { sent, links: [] };
    const byPlace = new Map(links.map((link) => [`${link.path} ${link.recorded}`, link]));
    const followed: FollowedLink[] = [];
    let obstacle: string | undefined;
    const follow = (path: Path, value: string): FollowedLink | undefined => {
      const link = byPlace.get(`${formatPath(path)} ${value}`);
      const found = link && this.#follow(link);
      if (typeof found !== 'string') return found;
      obstacle ??= `${formatPath(path)} held ${excerpt(value, 60)}, and ${found}.`;
      return undefined;
    };
    const substituted = mapLeaves(sent, (leaf, path) => {
      const text = scalarText(leaf) ?? '';
      for (const id of idsAround(text, path)) follow(path, id);
      const link = follow(path, text);
      if (!link) return leaf;
      followed.push(link);
      return typeof leaf === 'string' || !isNumberText(link.live) ? link.live : numberFromDigits(link.live);
    }) as JsonObject;
    return obstacle ? { obstacle } : { sent: substituted, links: followed };
  }

  /** The link as followed, or the reason why it leads nowhere. */
  #follow({ path, recorded, sources, isDoubtful }: Link): FollowedLink | string {
    const steps = [...new Set(sources.map(({ step }) => step))];
    const found = sources.map((source) => ({
      step: source.step,
      live: this.#live.get(keyOf(source, recorded)),
    }));
    const silent = steps.find((step) => !found.some((one) => one.step === step && one.live !== undefined));
    if (silent !== undefined) return `step ${silent} gave no live value for it`;
    const [live = recorded, rival] = new Set(found.flatMap((one) => one.live ?? []));
    if (rival !== undefined)
      return `its live value is ambiguous: step ${steps.join(' and step ')} gave several`;
    if (isDoubtful && live !== recorded)
      return `step ${steps[0]} now gives ${excerpt(live, 60)}, which Loupe cannot be sure is meant`;
    return { path, fromStep: steps[0] ?? 0, recorded, live };
  }
}
