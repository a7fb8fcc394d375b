// The one kind of error.
import type { Result } from "../generated/types.js";

export type ErrorCode = Exclude<Result, "ok">;

/** An error as it crosses between threads. */
export interface Failure {
    code: ErrorCode;
    message: string;
    hint: string;
}

/** Why a call failed. The call has changed nothing. */
export class BellcoteError extends Error {
    override readonly name = "BellcoteError";

    constructor(
        /** Stable, and for programs to test. */
        readonly code: ErrorCode,
        message: string,
        /** What to do about it. */
        readonly hint: string,
    ) {
        super(message);
    }
}

export const errorOf = ({ code, message, hint }: Failure) => new BellcoteError(code, message, hint);

/** What was thrown, under `code` unless it has one of its own. */
export function failureOf(thrown: unknown, code: ErrorCode, hint: string): Failure {
    if (thrown instanceof BellcoteError)
        return { code: thrown.code, message: thrown.message, hint: thrown.hint };
    return { code, message: thrown instanceof Error ? thrown.message : String(thrown), hint };
}

export function refuse(message: string, hint = "Check the value against its description."): never {
    throw new BellcoteError("argument", message, hint);
}
