import { openStore } from '../../runtime/store';
import { serveJobs } from '../../runtime/threads';
import { Workspace } from './workspace';

let workspace: Workspace | undefined;

interface WorkspaceCall {
  method: keyof Workspace;
  inputs: unknown[];
}

const jobs = {
  call: ({ method, inputs }: WorkspaceCall): unknown => {
    workspace ??= new Workspace(openStore());
    return Reflect.apply(workspace[method], workspace, inputs);
  },
};

export type WorkspaceJobs = typeof jobs;

serveJobs(jobs);
