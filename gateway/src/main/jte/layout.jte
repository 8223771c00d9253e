@import dev.payonce.gateway.acquiring.checkout.Language
@import gg.jte.Content
@param Language in
@param String title
@param Content content
<!doctype html>
<html lang="${in.tag}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="robots" content="noindex">
  <%-- WeChat Pay refuses a mobile web payment that comes with no referrer. The origin gives no address away. --%>
  <meta name="referrer" content="strict-origin">
  <title>${title}</title>
  <link rel="icon" href="/assets/icon.svg">
  <link rel="stylesheet" href="/assets/base.css">
  <link rel="stylesheet" href="/assets/checkout/checkout.css">
  <script defer src="/assets/checkout/checkout.js"></script>
</head>
<body>
  <main class="card">${content}</main>
  <footer><a id="language" lang="${in.other().tag}" href="?lang=${in.other().tag}">${in.other().ownName}</a></footer>
</body>
</html>
