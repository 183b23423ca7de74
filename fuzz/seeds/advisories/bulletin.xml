<rss><channel><title>Acme</title><item><guid>a</guid><title>CVE-2026-0001 in runc</title>
<link>https://a.example/b</link><pubDate>Thu, 15 Oct 2026 10:00:00 GMT</pubDate>
<description>&lt;p&gt;A container escape &amp;amp; a crash.&lt;/p&gt;</description></item></channel></rss>
