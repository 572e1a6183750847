"""A proxy that puts a contest's site under a sub-path."""

import http.client
import http.server
import threading

from browser import problems

PREFIX = "/courses/ai/contest/"


class Proxy(http.server.BaseHTTPRequestHandler):
    """As nginx is by default, it changes the host and the path, and nothing in the answer."""

    upstream = 0

    def forward(self):
        if not self.path.startswith(PREFIX):
            problems.append(f"{self.path} is outside the proxy's path")
            return self.send_error(404)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {key: value for key, value in self.headers.items() if key != "Host"}
        connection = http.client.HTTPConnection("127.0.0.1", self.upstream)
        headers["X-Forwarded-For"] = self.client_address[0]
        connection.request(self.command, self.path[len(PREFIX) - 1 :], body, headers)
        answer = connection.getresponse()
        self.send_response_only(answer.status)
        for header in answer.getheaders():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(answer.read())
        connection.close()

    do_GET = do_POST = forward


def start_proxy(port):
    """Returns the address at which it offers the site that is on this port."""
    Proxy.upstream = port
    proxy = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Proxy)
    threading.Thread(target=proxy.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{proxy.server_port}{PREFIX}"
