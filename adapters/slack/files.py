"""Fetching a file that someone has sent."""

from collections.abc import AsyncGenerator
from urllib.parse import urljoin

from adapters.slack.api import TRANSFER, Api
from adapters.slack.errors import sorting
from referee.ports.channels import Never, TryLater

FILE_HOSTS = ("https://files.slack.com/", "https://files-origin.slack.com/")
"""Enterprise Grid redirects from the first to the second, which needs the token too."""
MOST_HOPS = 3
_GONE = "Slack does not let me read that file."
_CURES = dict.fromkeys(("file_not_found", "file_deleted", "not_visible", "access_denied"), _GONE)


async def stream(api: Api, file: str) -> AsyncGenerator[bytes, None]:
    """The request carries the bot's token, so it goes to Slack alone, at every hop."""
    with sorting(_CURES):
        about = (await api.web.files_info(file=file))["file"]
        url = about.get("url_private_download", "")
        if not url.startswith((*FILE_HOSTS, urljoin(api.web.base_url, "/"))):
            raise Never("That is a link to a file outside Slack, and I need the file itself.")
        for _ in range(MOST_HOPS):
            async with api.session.get(
                url,
                headers={"Authorization": f"Bearer {api.web.token}"},
                allow_redirects=False,
                proxy=api.web.proxy,
                timeout=TRANSFER,
            ) as reply:
                if reply.status == 429 or reply.status >= 500:
                    raise TryLater(f"Slack had a fault (HTTP {reply.status}).")
                if reply.status == 200:
                    async for chunk in reply.content.iter_any():
                        yield chunk
                    return
                url = reply.headers.get("Location", "")
            if not url.startswith(FILE_HOSTS):  # such as the page for signing in
                break
    raise Never(_GONE)
