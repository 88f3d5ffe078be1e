// Has a new token ready for Ctrl+C, and keeps a reload from sending the form again and making another.

document.getElementById("new-token").select();
history.replaceState(null, "", location.pathname.replace(/\/tokens$/, ""));
