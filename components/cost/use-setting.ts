import { RULE_IDS, type RuleId } from '@/lib/cost/findings/rules';
import { HOST_PROFILES, PROFILE_IDS, type ProfileId } from '@/lib/cost/hosts/profiles';
import { findModel, MODELS, type ModelId, type Prices } from '@/lib/cost/models';
import { DEFAULT_REQUESTS } from '@/lib/cost/money';
import { LOADINGS, type Loading } from '@/lib/cost/pricing';
import { useUrlState } from '../ui/use-url-state';
import { useRemembered } from './use-remembered';

export interface Assumptions {
  requests: number;
  contextWindow: number;
  prices: Prices;
}

/** Who pays: the host and the model are in the URL, and the user's prices and muted rules in the browser. */
export interface Setting {
  host: ProfileId;
  hostVersion?: string;
  loading: Loading;
  model: ModelId;
  muted: RuleId[];
  assumptions: Assumptions;
  setHost(host: string): void;
  setHostVersion(version: string): void;
  setLoading(loading: string): void;
  setModel(model: string): void;
  setMuted(rules: RuleId[]): void;
  /** None restores the model's own. */
  setAssumptions(assumptions?: Assumptions): void;
}

export function useSetting(): Setting {
  const [hostName, setHost] = useUrlState('host', 'api');
  const [version, setHostVersion] = useUrlState('version');
  const [loading, setLoading] = useUrlState('loading', 'deferred');
  const [modelName, setModel] = useUrlState('model');
  const [muted, setMuted] = useRemembered<RuleId[]>(localStorage, 'cost:muted', []);
  const [own, setOwn] = useRemembered<Partial<Record<ModelId, Assumptions>>>(localStorage, 'cost:prices', {});

  const host = PROFILE_IDS.find((id) => id === hostName) ?? 'api';
  const model = findModel(modelName) ?? HOST_PROFILES[host].defaultModel;
  const { contextWindow, prices } = MODELS[model];
  return {
    host,
    hostVersion: version || undefined,
    loading: LOADINGS.find((mode) => mode === loading) ?? 'deferred',
    model,
    muted: muted.filter((rule) => RULE_IDS.includes(rule)),
    assumptions: own[model] ?? { requests: DEFAULT_REQUESTS, contextWindow, prices },
    setHost(next) {
      setHost(next);
      setHostVersion('');
      setLoading('deferred');
    },
    setHostVersion,
    setLoading,
    setModel,
    setMuted,
    setAssumptions: (assumptions) => setOwn({ ...own, [model]: assumptions }),
  };
}
