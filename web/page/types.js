// The shapes of what the studio sends. crates/rpent-studio explains each field.

/**
 * @typedef {{x: number, y: number}} Pixel
 * @typedef {{left: number, top: number, right: number, bottom: number}} PixelBox
 * @typedef {[number, number, number]} Rgb
 * @typedef {Uint8Array<ArrayBuffer>} Bytes
 * @typedef {{do: string, [field: string]: unknown}} Command
 * @typedef {{line: number, column: number, before: string, after: string}} Place
 *
 * @typedef {object} Status
 * @property {number} edition
 * @property {number} revision
 * @property {boolean} isWelcome
 * @property {string} rule
 * @property {string} generation
 * @property {string} population
 * @property {string} start
 * @property {string} end
 * @property {boolean} isPlaying
 * @property {string | null} goal
 * @property {number} speed
 * @property {number} rate
 * @property {number} exponent
 * @property {boolean} isExponential
 * @property {boolean} isFollowing
 * @property {string | null} undo
 * @property {string | null} redo
 * @property {[string, string] | null} pointer
 * @property {[string, string] | null} selection
 * @property {boolean} isFloating
 * @property {boolean} canOpenPaste
 * @property {boolean} hasCopy
 * @property {string[]} notices
 *
 * @typedef {object} Frame
 * @property {number} columns
 * @property {number} rows
 * @property {number} x
 * @property {number} y
 * @property {number} spot
 * @property {number} zoom
 * @property {string} left
 * @property {string} top
 * @property {boolean} hasStates
 * @property {PixelBox | null} grid
 * @property {PixelBox | null} selection
 * @property {PixelBox | null} paste
 * @property {(PixelBox & {kind: number})[]} outlines
 *
 * @typedef {object} About
 * @property {string | null} name
 * @property {string | null} author
 * @property {string[]} comments
 * @property {(string | null)[]} states
 * @property {Rgb[] | null} colours
 * @property {string} grid
 * @property {string[]} knownRules
 */

/**
 * A way to reach a studio: a socket, or a worker.
 * @typedef {object} Channel
 * @property {(request: Bytes) => void} send
 * @property {() => void} interrupt Stops whichever of the requests sent so far are slow.
 *
 * @typedef {object} ChannelListener
 * @property {(reply: Bytes) => void} onReply
 * @property {(why: Loss) => void} onLost
 *
 * @typedef {'lost' | 'replaced'} Loss
 */

export {};
