export type ProviderErrorCode =
  | 'authentication' // the key is missing or was rejected
  | 'billing' // no credit, or a quota that does not reset by itself
  | 'rate_limit'
  | 'context_overflow' // the loop trims the history and retries
  | 'content_filter' // the prompt was blocked
  | 'invalid_request'
  | 'not_found' // the URL or the model id is wrong
  | 'server_error'
  | 'connection' // the request did not reach the server
  | 'timeout'
  | 'stream_cut' // the request was sent, and its response is incomplete
  | 'invalid_response';

/** Core's codes. Other packages and third parties add their own. */
export type ErrorCode =
  | ProviderErrorCode
  | keyof ErrorDetails
  | 'invalid_input'
  | 'invalid_schema'
  | 'aborted'
  | 'refusal'
  | 'approval_required'
  | 'input_required'
  | 'nothing_to_resume'
  | 'session_busy'
  | 'storage'
  | 'turn_lost'
  | 'turn_superseded'
  | 'unexpected'
  | (string & {});

/** The type of `error.details`, by `error.code`. */
export interface ErrorDetails {
  /** Present if one option is at fault. The message is `option`, a space and `reason`. */
  invalid_config: { readonly option: string; readonly reason: string };
  /** Present if the key is missing. */
  authentication: ErrorDetails['invalid_config'];
  missing_dependency: { readonly packages: readonly string[] };
  /** `repeatedCall` is present if the model kept repeating a call that cannot run. */
  max_iterations: {
    readonly limit: number;
    readonly repeatedCall?: { readonly name: string; readonly reason: string };
  };
  max_tool_calls: ErrorDetails['max_iterations'];
  /** `source` is what set the limit. `limit` is present if that is `maxTokens`. */
  max_tokens: { readonly source: 'maxTokens' | 'budget' | 'provider'; readonly limit?: number };
  invalid_output: { readonly attemptCount: number; readonly errors: readonly string[] };
  guard_denied: { readonly guardName: string; readonly action: 'input' | 'tool-call' | 'tool-result' | 'output' };
  /** The amounts are in `unit`. */
  budget_exceeded: {
    readonly per: 'run' | 'session' | 'account';
    readonly account?: string;
    readonly unit: 'tokens' | 'usd';
    readonly limit: number;
    readonly spent: number;
    /** The worst-case cost of the calls in flight, which is not part of `spent`. */
    readonly reserved: number;
    readonly required: number;
  };
  /** `callback` is the builder method that received the function. */
  callback_failed: { readonly callback: string };
  input_not_found: { readonly inputRequestId: string };
  input_expired: { readonly inputRequestId: string };
  input_submitted: { readonly inputRequestId: string };
  approval_not_found: { readonly approvalId: string };
  approval_expired: { readonly approvalId: string };
  approval_decided: { readonly approvalId: string; readonly status: 'approved' | 'rejected'; readonly by?: string };
}
