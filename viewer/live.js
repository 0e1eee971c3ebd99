// Follows a running `nearfield view`, through the scripts that src/io/page_file.c writes beside
// the page. A page from a file may read no other file, but may run one.

const POLL_MILLISECONDS = 150;
const MOST_MISSES = 3;

/** Gives what the script passed on, or null if it is not there. */
function receive(name) {
    return new Promise((resolve) => {
        let received = null;
        const script = document.createElement("script");
        globalThis.nearfieldReceive = (data) => {
            received = data;
        };
        script.onload = script.onerror = () => {
            script.remove();
            resolve(received);
        };
        script.src = `${name}?${Date.now()}`;
        document.head.append(script);
    });
}

/** Returns when the command has ended. */
export async function followCommand(showScene, showFault) {
    let shown = { version: 0, message: "", excerpt: "" };
    for (let misses = 0; misses < MOST_MISSES; ) {
        const news = await receive("news.js");
        const isNew = news && news.version !== shown.version;
        const scene = isNew ? await receive("scene.js") : null;
        misses = !news || (isNew && !scene) ? misses + 1 : 0;
        if (scene) showScene(scene);
        if (misses === 0 && JSON.stringify(news) !== JSON.stringify(shown)) {
            showFault(news.message, news.excerpt);
            shown = news;
        }
        await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    }
}
