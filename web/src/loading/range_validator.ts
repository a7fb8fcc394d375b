// Validates the replies about one file, by the rules and in the words of the native client. Across origins a
// browser shows only Content-Length and Last-Modified, unless the server exposes more.
import { BellcoteError } from "../bindings/error.js";

const RANGES_HINT = "Use a server that answers Range requests with 206 and an exact Content-Range.";
const CHANGE_HINT = "Load it again. Publish a new version under a new URL.";

export const wrongReply = (message: string) => new BellcoteError("network", message, RANGES_HINT);

export const changed = (how: string) =>
    new BellcoteError("network", `the file changed on the server: ${how}`, CHANGE_HINT);

export const isCompressed = ({ headers }: Response) =>
    !/^(identity)?$/i.test(headers.get("Content-Encoding") ?? "");

/** Whether the reply may have a header that the browser hides. */
export const mayHide = ({ type, headers }: Response, name: string) => type === "cors" && !headers.has(name);

/** The length of the body, if the headers give it. */
export function lengthOf(response: Response): number | undefined {
    const text = response.headers.get("Content-Length") ?? "";
    return /^\d{1,15}$/.test(text) && !isCompressed(response) ? Number(text) : undefined;
}

/** What a server has said of a file. Each later reply must say the same. */
export class RangeValidator {
    fileBytes: number | undefined;
    #tag: string | undefined;
    #date: string | undefined;

    /** Whether a new version would show in the headers of any reply. */
    get hasVersion(): boolean {
        return !!(this.#tag ?? this.#date);
    }

    checkLength(fileBytes: number): void {
        if (fileBytes !== (this.fileBytes ??= fileBytes))
            throw changed(`it had ${this.fileBytes} bytes and now has ${fileBytes}`);
    }

    checkVersion({ headers }: Response): void {
        // A server that compresses a reply weakens its ETag, or adds the encoding's name.
        const tag = headers.get("ETag")?.replace(/^W\/|-(gzip|br|zstd)(?="$)/g, "");
        if (tag && tag !== (this.#tag ??= tag)) throw changed(`its ETag was ${this.#tag} and is now ${tag}`);
        const date = headers.get("Last-Modified");
        // Mirrors of one file may differ in its date, and a script may give the time of each reply.
        if (tag || !date || date === headers.get("Date")) return;
        if (date !== (this.#date ??= date))
            throw changed(`its Last-Modified was ${this.#date} and is now ${date}`);
    }

    /** Throws unless a 206 promises the range that was asked for. Gives its length, unless the file's is unknown. */
    checkRange(response: Response, offset: number, byteCount: number): number | undefined {
        const isHidden = mayHide(response, "Content-Range");
        if (!isHidden) {
            const text = response.headers.get("Content-Range") ?? "";
            const [, first, last, total] = Array.from(
                /^bytes (\d+)-(\d+)\/(\d{1,15})$/i.exec(text) ?? [],
                Number,
            );
            if (first !== offset || last < first || last !== Math.min(offset + byteCount, total) - 1)
                throw wrongReply(
                    `wrong Content-Range: the server answered "${text}" to a request for bytes ${offset}-${offset + byteCount - 1}`,
                );
            this.checkLength(total);
        }
        this.checkVersion(response);
        if (this.fileBytes === undefined) return undefined;
        const bodyBytes = Math.min(byteCount, this.fileBytes - offset);
        const announced = lengthOf(response) ?? bodyBytes;
        if (announced === bodyBytes) return bodyBytes;
        if (isHidden && announced <= byteCount) throw changed(`it no longer has ${this.fileBytes} bytes`);
        const fault = announced > bodyBytes ? "oversized" : "short";
        throw wrongReply(
            `${fault} reply: the server announced ${announced} bytes for a range of ${bodyBytes}`,
        );
    }
}
