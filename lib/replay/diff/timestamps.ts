/** When a run began and ended, in milliseconds since the epoch. */
export interface RunWindow {
  from: number;
  to: number;
}

// The server's clock is not Loupe's.
const CLOCK_SLACK_MS = 1000;
const DAY_MS = 86_400_000;

const CLOCK = String.raw`\d{1,2}:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:\s?[AP]M)?`;
const ZONE = String.raw`(?:Z| ?(?:GMT|UTC)(?:[+-]\d{4})?(?: \([\w ]{1,50}\))?| ?[+-]\d\d:?\d\d)`;
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const WEEKDAY = '(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?';
const DATE = String.raw`(?:\d{4}-\d\d-\d\d|\d{1,2}/\d{1,2}/\d{4}|${WEEKDAY}(?:${MONTH} \d{1,2},?|\d{1,2} ${MONTH}) \d{4})`;

/** A date, a time of day, or both, in the ways that programs print them. */
export const TIMESTAMP = String.raw`(?:${DATE}(?:(?:T|,? )${CLOCK}${ZONE}?)?|${CLOCK})`;

const WHOLE_TIMESTAMP = new RegExp(`^${TIMESTAMP}$`);
const EPOCH = /^\d{10}(\d{3}){0,3}(\.\d+)?$/;

export function isTimestamp(text: string): boolean {
  return WHOLE_TIMESTAMP.test(text);
}

/** How much time the text leaves open: `12:30` stands for a whole minute. */
function precisionOf(text: string): number {
  if (/\d:\d\d:\d\d/.test(text)) return 1000;
  return /\d:\d\d/.test(text) ? 60_000 : DAY_MS;
}

/** The moments that the text may mean. Without a zone it is read as local time and as UTC. */
function readingsOf(text: string, window: RunWindow): number[] {
  const spaced = text.replace(/\s/g, ' ').replace(/(?<=:\d\d),/, '.');
  if (/^\d{1,2}:/.test(spaced)) {
    const days = [-DAY_MS, 0, DAY_MS].map((shift) =>
      new Date(window.from + shift).toISOString().slice(0, 10),
    );
    return days.flatMap((day) => readingsOf(`${day} ${spaced}`, window));
  }
  if (/:.*(Z|GMT|UTC|[+-]\d\d:?\d\d)/.test(spaced)) return [Date.parse(spaced)];
  const plain = spaced.replace(/(?<=\d)T/, ' ') + (spaced.includes(':') ? '' : ' 00:00');
  return [Date.parse(plain), Date.parse(`${plain} UTC`)];
}

/** What a reader of the text relies on: the unit of a count, or which of date and time there are. */
function kindOf(text: string): string {
  if (EPOCH.test(text)) return `${text.split('.')[0]?.length} digits`;
  return `date: ${!/^\d{1,2}:/.test(text)}, time: ${text.includes(':')}`;
}

/** The ways of reading the text by which it is a moment of the run. */
function readingsWithin(text: string, window: RunWindow): boolean[] {
  const isInRun = (moment: number, precision: number): boolean =>
    moment + precision >= window.from - CLOCK_SLACK_MS && moment <= window.to + CLOCK_SLACK_MS;
  if (EPOCH.test(text)) {
    const wholeDigits = text.split('.')[0]?.length ?? 0;
    return [isInRun(Number(text) * 10 ** (13 - wholeDigits), wholeDigits === 10 ? 1000 : 0)];
  }
  return isTimestamp(text)
    ? readingsOf(text, window).map((moment) => isInRun(moment, precisionOf(text)))
    : [];
}

/** Whether both are timestamps of one kind, each of a moment in its own run. */
export function fallWithinOwnRuns(
  before: string,
  after: string,
  runs: { before: RunWindow; after: RunWindow },
): boolean {
  const [old, fresh] = [readingsWithin(before, runs.before), readingsWithin(after, runs.after)];
  if (!old.includes(true) || kindOf(before) !== kindOf(after)) return false;
  // Today in one zone is tomorrow in another, so two bare dates are read the same way.
  const isBareDate = isTimestamp(before) && precisionOf(before) === DAY_MS;
  return isBareDate ? old.some((isWithin, way) => isWithin && fresh[way]) : fresh.includes(true);
}

export function isEpochTime(text: string): boolean {
  return EPOCH.test(text) && /^[12]/.test(text);
}
