// Links and saved work from every release must open, whole. Add a case for each version, and change none.

export const VERSION_1 = {
  saved:
    '{"version":1,"sources":[{"name":"인사.java","text":"class 인사 {}\\n","breakpoints":[1]}],"settings":{"main":"","args":["a"],' +
    '"properties":{"k":"v"},"assertions":true,"jit":false,"youngSize":1048576,"maxHeapSize":16777216,"tenuringThreshold":3}}',
  link: "link=eJwtzktOw0AQBNCrRLVuIczHRn0C9rALXjShcSaxe6zpsRWwZsM9uAEH4FA5BDKwfVUl1YJZk4do4IrgcUo7dfB2gcmgYJw_v88fXxcHmQWErKcMxq4X981ftFnKk4HwnFSOYwyW133VlpbgmnOwzsELBgkGBgiSVtlC0BLGFEdNOehv6QjGjEIQ91WjOTinSQmHkMGv0rsS3uJk3UN4V3B1eXN329SEQU73KuO_1k3TXFX1-timFKx73Cf1fexfwNel_AASCVXw",
};
