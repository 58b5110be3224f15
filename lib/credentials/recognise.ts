/** Replaces one secret, and is told the name that it was found under. */
export type Conceal = (name: string, value: string) => string;

const SECRET_WORD =
  /(^|_)(\w*(token|secret|password|passwd|passphrase|apikey)|key|pass|pat|credentials?|auth|authorization|cookie|sig|signature|bearer|jwt)(_|$)/;
// These name where a secret is or how it is used, and are not one themselves.
const ABOUT_A_SECRET =
  /_(file|path|dir|url|uri|endpoint|type|method|mode|name|header|sock|port|host|limit|count|ttl|enabled|var)$/;
const REFERENCE = /^(\$\{[^}]+\}|\{\{masked:[^}]+\}\})$/;
const URL_IN_TEXT = /\b[a-z][a-z\d+.-]{0,30}:\/\/[^\s"'<>]+/gi;

/** Whether a variable, flag, header or query key is named like a key, token, secret or password. */
export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_');
  return SECRET_WORD.test(words) && !ABOUT_A_SECRET.test(words);
}

function concealLiteral(name: string, value: string, conceal: Conceal): string {
  return value === '' || REFERENCE.test(value) ? value : conceal(name, value);
}

/** The passwords and secret query values of every URL in `text`. */
export function concealInUrls(text: string, conceal: Conceal): string {
  return text.replace(URL_IN_TEXT, (url) =>
    url
      .replace(
        /^([^/]+\/\/[^/:?#]*:)([^/?#]*)@/,
        (_all, before, password) => `${before}${concealLiteral('password', password, conceal)}@`,
      )
      .replace(/([?&])([^=&#?]+)=([^&#]*)/g, (pair, joint, key, value) =>
        isSecretName(key) ? `${joint}${key}=${concealLiteral(key, value, conceal)}` : pair,
      ),
  );
}

/** The value of a variable, flag or header. An auth scheme such as `Bearer` stays readable. */
export function concealValue(name: string, value: string, conceal: Conceal): string {
  if (!isSecretName(name)) return concealInJson(concealInUrls(value, conceal), conceal);
  const scheme = /^(Bearer|Basic|Token|DPoP) +/i.exec(value)?.[0] ?? '';
  return scheme + concealLiteral(name, value.slice(scheme.length), conceal);
}

/** Some servers take their headers or settings as JSON in one variable. */
function concealInJson(text: string, conceal: Conceal): string {
  return text.replace(/"([\w-]+)"(\s*:\s*)"([^"\\]*)"/g, (pair, key, colon, value) =>
    isSecretName(key) ? `"${key}"${colon}"${concealValue(key, value, conceal)}"` : pair,
  );
}

/** Launch arguments: `--token X`, `--token=X`, `API_KEY=X`, `Authorization: X` and URLs. */
export function concealInArguments(args: string[], conceal: Conceal): string[] {
  const concealArgument = (arg: string): string => {
    const [prefix, name] = /^-{0,2}([A-Za-z][\w.-]*)(?:=|:(?!\/\/) *)/.exec(arg) ?? [];
    if (!prefix || !name) return concealValue('', arg, conceal);
    const value = arg.slice(prefix.length);
    const isNestedPair = arg.startsWith('-') && !isSecretName(name);
    return prefix + (isNestedPair ? concealArgument(value) : concealValue(name, value, conceal));
  };
  return args.map((arg, index) => {
    const flag = /^--?(?!no-)(\w[\w.-]*)$/.exec(args[index - 1] ?? '')?.[1];
    const isFlagValue = flag !== undefined && isSecretName(flag) && !arg.startsWith('--');
    return isFlagValue ? concealValue(flag, arg, conceal) : concealArgument(arg);
  });
}
