import { setTimeout as sleep } from 'node:timers/promises';
import { asObject, type JsonObject, type JsonValue } from '../json/value';
import type { Beat, Question } from '../replay/beats';
import { bareResult } from '../replay/eras';
import type { Answer, CallRef, Recording } from '../replay/recording';
import { stepTitle } from '../replay/report';
import { agree, type Entry } from './call-index';
import { describeDifferences, differencesBetween, Miss } from './miss';

/** Where a recorded call is played. Each era, and a task, has its own way of doing these. */
export interface Stage {
  notify(method: string, params: JsonObject): void;
  /** Resolves to the client's answers, in the order of the questions. */
  ask(questions: Question[]): Promise<Array<JsonValue | undefined>>;
  /** The recorded task has a new status. */
  showTask(snapshot: JsonObject): Promise<void> | void;
  signal: AbortSignal;
}

function saidIn(response: JsonValue | undefined, { method }: Question): JsonObject {
  const said = asObject(response === undefined ? undefined : bareResult(response)) ?? {};
  // Which model replied, and which folders a client has, is no part of the question that was recorded.
  if (method === 'roots/list') return {};
  return method === 'sampling/createMessage'
    ? { content: said.content }
    : { action: said.action, content: said.content ?? undefined };
}

/** Plays one recorded call, beat by beat. It changes to another recording of it when the client answers as that one's did. */
export class Performance {
  #beats: Beat[];
  readonly #said: JsonObject[] = [];

  constructor(
    private readonly recording: Recording,
    private readonly entry: Entry,
    private call: CallRef,
    private readonly isTimed: boolean,
  ) {
    this.#beats = recording.beats(call);
  }

  /** The task as the server first showed it, if the call was one. */
  get task(): JsonObject | undefined {
    return this.#beats.find((beat) => beat.kind === 'task')?.snapshot;
  }

  async play(stage: Stage): Promise<Answer> {
    let origin = performance.now();
    for (let position = 0; position < this.#beats.length; position++) {
      const beat = this.#beats[position];
      if (!beat) break;
      const wait = origin + beat.at - performance.now();
      if (this.isTimed && wait > 0) await sleep(wait, undefined, { signal: stage.signal });
      stage.signal.throwIfAborted();
      if (beat.kind === 'notify') stage.notify(beat.method, beat.params);
      else if (beat.kind === 'task') await stage.showTask(beat.snapshot);
      else if (beat.kind === 'ask') {
        position = this.#hear(beat.questions, await stage.ask(beat.questions));
        origin = performance.now() - (this.#beats[position]?.at ?? 0);
      }
    }
    return recordedAnswer(this.recording, this.call);
  }

  /** Returns the position of these questions in the recording that goes on from here. */
  #hear(questions: Question[], responses: Array<JsonValue | undefined>): number {
    const said = questions.map((question, index) => saidIn(responses[index], question));
    this.#said.push(Object.fromEntries(said.entries()));
    for (const call of new Set([this.call, ...this.entry.calls])) {
      const beats = call === this.call ? this.#beats : this.recording.beats(call);
      const rounds = beats.filter((beat) => beat.kind === 'ask').slice(0, this.#said.length);
      const recorded = rounds.map((round) =>
        Object.fromEntries(round.questions.map((one) => saidIn(one.response, one)).entries()),
      );
      const last = rounds[this.#said.length - 1];
      if (!last || !recorded.every((round, index) => agree(round, this.#said[index] ?? {}))) continue;
      this.call = call;
      this.#beats = beats;
      return beats.indexOf(last);
    }
    const differences = questions.flatMap((question, index) =>
      differencesBetween(saidIn(question.response, question), said[index] ?? {}),
    );
    throw new Miss(
      `The recording has no such answer to the question of ${stepTitle(this.call)}. ` +
        `The nearest is at event ${this.call.seq}, where ${describeDifferences(differences)}.`,
    );
  }
}

function recordedAnswer(recording: Recording, call: CallRef): Answer {
  const answer = recording.answer(call);
  if (answer) return answer;
  throw new Miss(
    `${stepTitle(call)} was recorded at event ${call.seq}, but with no answer (${call.status}).`,
  );
}
