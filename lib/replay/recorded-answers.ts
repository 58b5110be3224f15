import type { InputRequest } from '../connections/inputs';
import { LoupeError } from '../errors';
import { excerpt } from '../format';
import { canonicalJson } from '../json/canonical';
import { asString, type JsonObject, type JsonValue } from '../json/value';
import type { Question } from './beats';
import { skeletonOf } from './diff/pieces';
import type { Mapper } from './mappings';

/** The questions that one running step may still be asked. */
export interface Script {
  seq?: number;
  questions: Question[];
  /** Puts the step's live handles into a recorded question. */
  handles: Mapper;
  /** An edited call may well word its questions differently. */
  isEdited: boolean;
  /** Set when the server asked something that the recording does not answer. */
  failure?: string;
}

function wordingOf(params: JsonObject): string {
  return asString(params.message) ?? canonicalJson(params.messages);
}

/** Answers a server from the recording. A yes to one question is never given to another. */
export class RecordedAnswers {
  readonly running = new Set<Script>();

  constructor(private readonly looseQuestions: Question[]) {}

  answer({ method, params, callSeq }: InputRequest): JsonValue {
    const wording = skeletonOf(wordingOf(params));
    const fits = (question: Question, handles?: Mapper): boolean => {
      const recorded = wordingOf(question.params);
      return question.method === method && skeletonOf(handles?.text(recorded) ?? recorded) === wording;
    };
    const scripts = [...this.running].filter(
      ({ seq }) => callSeq === undefined || seq === undefined || seq === callSeq,
    );
    for (const { questions, handles, isEdited } of scripts) {
      const question =
        questions.find((one) => fits(one, handles)) ??
        questions.find((one) => isEdited && one.method === method);
      if (!question) continue;
      questions.splice(questions.indexOf(question), 1);
      return responseTo(question);
    }
    const loose = this.looseQuestions.find((question) => fits(question));
    if (loose) return responseTo(loose);
    const failure = `The server asked something that the recording has no answer to: ${excerpt(wordingOf(params), 200)}`;
    for (const script of scripts) script.failure ??= failure;
    if (method === 'elicitation/create') return { action: 'cancel' };
    throw new LoupeError('rpc', failure);
  }
}

function responseTo({ response }: Question): JsonValue {
  if (response == null) throw new LoupeError('rpc', 'The recorded client did not answer this.');
  return response;
}
