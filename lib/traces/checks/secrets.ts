import { placeholdersIn } from '../../credentials/placeholders';
import { maskTokenShapes } from '../../credentials/token-shapes';
import { asObject, asString, valueAt } from '../../json/value';
import { type Check, shown } from './check';
import { inputRequestsIn } from './shapes';

// Narrower than what Loupe masks: a project's "key" or a page "token" is no secret, and a false alarm fails a build.
const SECRET =
  /(^| )(pass(word|wd|phrase)|secret|(api|access|private|secret) ?key|(api|access|auth|bearer|refresh|session) token|cvv|cvc|card number)$|^token$/;

export function namesASecret(name: string): boolean {
  const words = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').toLowerCase();
  return SECRET.test(words.replace(/[^a-z\d]+/g, ' ').trim());
}

export const secrets: Check = (_conversation, report) => ({
  onServerMessage(message) {
    if (message.method === 'notifications/message') {
      const logged = JSON.stringify(valueAt(message.params, 'data') ?? '');
      const [name] = placeholdersIn(maskTokenShapes(logged));
      if (name) report('secret-in-log', `The log holds what looks like a credential (${name}).`);
    }
    for (const { params } of inputRequestsIn(message))
      for (const [key, field] of Object.entries(
        asObject(valueAt(params, 'requestedSchema', 'properties')) ?? {},
      )) {
        const isFreeText =
          valueAt(field, 'type') === 'string' && !valueAt(field, 'enum') && !valueAt(field, 'oneOf');
        if (isFreeText && [key, asString(valueAt(field, 'title')) ?? ''].some(namesASecret))
          report('secret-in-form', `The form has a field ${shown(key)}.`);
      }
  },
});
